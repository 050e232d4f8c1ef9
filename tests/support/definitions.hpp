// Every distance as its definition reads, in code that shares nothing with the engines.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <vector>

#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::testing {

/// Points count from 0, and from -1 for the borders.
inline bool in_region(long i, long j, long m, long n, const Window& window) {
    if (const double slope = window.slope(); slope > 0) {
        const double steep = slope * (static_cast<double>(m) / n);
        const double flat = 1 / slope * (static_cast<double>(m) / n);
        const auto rounded = [](double side) { return std::rint(100 * side) / 100; };
        return i >= rounded(flat * j) && i >= rounded((m - 1) - steep * (n - 1) + steep * j) &&
               i <= rounded(steep * j) && i <= rounded((m - 1) - flat * (n - 1) + flat * j);
    }
    const auto radius = static_cast<long>(window.radius(m, n));
    return -radius - std::max(0L, m - n) <= j - i && j - i <= radius + std::max(0L, n - m);
}

/// One pair under one distance, without weights. Points count from 1, and point 0 is the origin.
class Definition {
public:
    Definition(Series a, Series b, const Distance& distance)
        : a_(points_of(a)),
          b_(points_of(b)),
          distance_(distance),
          name_(distance.measure.name()),
          unit_(distance.cost == Cost::mean_abs ? static_cast<double>(a.dimensions) : 1),
          cells_(m_ + 1, std::vector(n_ + 1, infinity)) {}

    /// Before mean-abs divides it.
    double sum() {
        const bool has_borders = name_ == "erp" || name_ == "edr";
        for (long i = 0; i <= m_; ++i) {
            for (long j = 0; j <= n_; ++j) {
                const bool is_inside = in_region(i - 1, j - 1, m_, n_, distance_.window);
                if (name_ == "lcss")
                    cells_[i][j] = i == 0 || j == 0
                                       ? 0
                                       : std::max({D(i - 1, j), D(i, j - 1),
                                                   D(i - 1, j - 1) + (is_inside && c(a_[i], b_[j]) <= p(0))});
                else if (i + j == 0)
                    cells_[i][j] = 0;
                else if (is_inside && (has_borders || (i > 0 && j > 0)))
                    cells_[i][j] = cell(i, j);
            }
        }
        const double last = D(m_, n_);
        if (name_ == "lcss") return 1 - last / std::min(m_, n_);
        if (name_ == "edr") return last / std::max(m_, n_);
        return !distance_.normalised ? last : last / (distance_.steps == Steps::asymmetric ? m_ : m_ + n_);
    }

private:
    using Point = std::vector<double>;

    static std::vector<Point> points_of(Series series) {
        std::vector<Point> points{Point(series.dimensions)};
        for (std::size_t i = 0; i < series.length(); ++i) points.emplace_back(series.point(i), series.point(i + 1));
        return points;
    }

    double D(long i, long j) const { return i < 0 || j < 0 ? infinity : cells_[i][j]; }
    /// A parameter in the units of the cost.
    double p(std::size_t position) const { return distance_.measure.parameter(position) * unit_; }

    double c(const Point& x, const Point& y) const {
        const bool is_absolute =
            distance_.cost == Cost::mean_abs || (distance_.cost == Cost::euclidean && x.size() == 1);
        double sum = 0;
        for (std::size_t d = 0; d < x.size(); ++d)
            sum += is_absolute ? std::abs(x[d] - y[d]) : (x[d] - y[d]) * (x[d] - y[d]);
        return is_absolute || distance_.cost == Cost::squared ? sum : std::sqrt(sum);
    }

    double split(const Point& x, const Point& y, const Point& z) const {
        Point clamped = x;
        for (std::size_t d = 0; d < x.size(); ++d)
            clamped[d] = std::clamp(x[d], std::min(y[d], z[d]), std::max(y[d], z[d]));
        return p(0) + c(x, clamped);
    }

    double cell(long i, long j) const {
        const double diagonal = D(i - 1, j - 1);
        const double up = D(i - 1, j);
        const double left = D(i, j - 1);
        const double least = std::min({diagonal, up, left});
        const double cost = c(a_[i], b_[j]);
        const double g = distance_.measure.parameter(0);
        const auto lag = static_cast<double>(std::abs(i - j));
        if (name_ == "dtw") return i + j == 2 ? cost : by_steps(i, j);
        if (name_ == "wdtw") return 1 / (1 + std::exp(-g * (lag - std::max(m_, n_) / 2.0))) * cost + least;
        if (name_ == "adtw") return cost + std::min({diagonal, up + p(0), left + p(0)});
        if (const Point gap(a_[0].size(), g); name_ == "erp")
            return std::min({diagonal + cost, up + c(a_[i], gap), left + c(b_[j], gap)});
        if (name_ == "edr") return std::min({diagonal + (cost > p(0)), up + 1, left + 1});
        if (name_ == "msm")
            return std::min(
                {diagonal + cost, up + split(a_[i], a_[i - 1], b_[j]), left + split(b_[j], b_[j - 1], a_[i])});
        if (name_ == "twe") {
            return std::min({diagonal + (cost + c(a_[i - 1], b_[j - 1]) + 2 * p(0) * lag),
                             up + (c(a_[i], a_[i - 1]) + p(0) + p(1)), left + (c(b_[j], b_[j - 1]) + p(0) + p(1))});
        }
        if (name_ == "frechet") return std::max(cost, least);
        if (!name_.starts_with("soft-dtw"))
            throw std::logic_error("the tests need a plain recurrence for " + distance_.measure.text());
        const auto share = [&](double value) { return std::exp((least - value) / p(0)); };
        return std::isinf(least) ? least : cost + least - p(0) * std::log(share(diagonal) + share(up) + share(left));
    }

    double by_steps(long i, long j) const {
        // The cost of the cell that is so many rows and columns back.
        const auto at = [&](long rows, long columns) {
            return i > rows && j > columns ? c(a_[i - rows], b_[j - columns]) : infinity;
        };
        const auto from = [&](long rows, long columns) {
            return i > rows && j > columns ? D(i - rows, j - columns) : infinity;
        };
        const double cost = at(0, 0);
        const double twice = from(1, 1) + 2 * cost;
        const auto slope_one = [&] {
            return std::min({twice, from(1, 2) + 2 * at(0, 1) + cost, from(2, 1) + 2 * at(1, 0) + cost});
        };
        switch (distance_.steps) {
            case Steps::symmetric1: return cost + std::min({from(1, 1), from(1, 0), from(0, 1)});
            case Steps::symmetric2: return std::min({twice, from(1, 0) + cost, from(0, 1) + cost});
            case Steps::asymmetric: return cost + std::min({from(1, 0), from(1, 1), from(1, 2)});
            case Steps::symmetricP1: return slope_one();
            case Steps::symmetricP05:
                return std::min({slope_one(), from(1, 3) + 2 * at(0, 2) + at(0, 1) + cost,
                                 from(3, 1) + 2 * at(2, 0) + at(1, 0) + cost});
            default:
                return std::min({twice, from(2, 3) + 2 * at(1, 2) + 2 * at(0, 1) + cost,
                                 from(3, 2) + 2 * at(2, 1) + 2 * at(1, 0) + cost});
        }
    }

    std::vector<Point> a_;
    std::vector<Point> b_;
    Distance distance_;
    std::string_view name_;
    double unit_;
    long m_ = std::ssize(a_) - 1;
    long n_ = std::ssize(b_) - 1;
    std::vector<std::vector<double>> cells_;
};

inline double defined_divisor(const Distance& distance, std::size_t dimensions) {
    const bool counts = distance.measure.name() == "lcss" || distance.measure.name() == "edr";
    return distance.cost == Cost::mean_abs && !counts && !distance.independent ? static_cast<double>(dimensions) : 1;
}

/// Before mean-abs divides it.
inline double defined_sum(Series a, Series b, Distance distance) {
    if (std::exchange(distance.independent, false)) {
        const auto channel = [](Series series, std::size_t d) {
            std::vector<double> values;
            for (std::size_t i = 0; i < series.length(); ++i) values.push_back(series.point(i)[d]);
            return values;
        };
        double sum = 0;
        for (std::size_t d = 0; d < a.dimensions; ++d) sum += defined_sum({channel(a, d)}, {channel(b, d)}, distance);
        return sum;
    }
    const double sum = Definition(a, b, distance).sum();
    if (distance.measure.name() != "soft-dtw-divergence") return sum;
    return sum - (Definition(a, a, distance).sum() + Definition(b, b, distance).sum()) / 2;
}

inline double defined_distance(Series a, Series b, const Distance& distance) {
    return defined_sum(a, b, distance) / defined_divisor(distance, a.dimensions);
}

/// How far from its definition a distance may be: 0, but for soft-DTW the bound that docs/elastic.md states.
inline double allowed_error(Series a, Series b, const Distance& distance) {
    if (!distance.measure.name().starts_with("soft-dtw")) return 0;
    Distance hard = distance;
    hard.measure = ElasticMeasure();
    const auto steps =
        static_cast<double>(2 * std::max(a.length(), b.length()) * (distance.independent ? a.dimensions : 1));
    return steps * (1e-13 * distance.measure.parameter(0) + 1e-15 * defined_distance(a, b, hard)) + 1e-300;
}

/// Whether a distance, or for the euclidean cost its square, is beyond a double.
inline bool overflows(double distance, Cost cost) {
    return !std::isfinite(cost == Cost::euclidean ? distance * distance : distance);
}

}  // namespace sketchwarp::testing
