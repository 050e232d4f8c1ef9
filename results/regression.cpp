#include "results/regression.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>

namespace sketchwarp::results {
namespace {

/// P(|T| < t) for t = sqrt(freedom) tan(angle), by the finite series that whole degrees of freedom allow.
double central_probability(double angle, std::size_t freedom) {
    const bool odd = freedom % 2 == 1;
    const double cosine = std::cos(angle);
    double term = odd ? cosine : 1;
    double sum = 0;
    for (std::size_t i = odd ? 3 : 2; i <= freedom; i += 2) {
        sum += term;
        term *= cosine * cosine * static_cast<double>(i - 1) / static_cast<double>(i);
    }
    return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

}  // namespace

double student_t95(std::size_t degrees_of_freedom) {
    double low = 0;
    double high = std::numbers::pi / 2;
    for (int i = 0; i < 50; ++i) {
        const double middle = (low + high) / 2;
        (central_probability(middle, degrees_of_freedom) < 0.95 ? low : high) = middle;
    }
    return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(low);
}

std::vector<Estimate> least_squares(std::span<const std::vector<double>> columns, std::span<const double> y) {
    using Vector = Eigen::Map<const Eigen::VectorXd>;
    const auto rows = std::ssize(y);
    const auto count = std::ssize(columns);
    if (rows < count) return {};

    // With columns of unit length, the normal equations of a few terms are conditioned well enough.
    Eigen::MatrixXd design(rows, count);
    Eigen::VectorXd lengths(count);
    for (Eigen::Index j = 0; j < count; ++j) {
        lengths[j] = Vector(columns[j].data(), rows).norm();
        if (!std::isnormal(lengths[j])) return {};
        design.col(j) = Vector(columns[j].data(), rows) / lengths[j];
    }
    const Eigen::LDLT<Eigen::MatrixXd> normal(design.transpose().lazyProduct(design));
    if (normal.vectorD().minCoeff() < 1e-10) return {};
    const Eigen::VectorXd solution =
        normal.solve(Eigen::VectorXd(design.transpose().lazyProduct(Vector(y.data(), rows))));

    const auto freedom = static_cast<std::size_t>(rows - count);
    const double residual = (design.lazyProduct(solution) - Vector(y.data(), rows)).norm();
    const double reach = freedom == 0 ? NAN : student_t95(freedom) * residual / std::sqrt(static_cast<double>(freedom));
    std::vector<Estimate> estimates;
    for (Eigen::Index j = 0; j < count; ++j) {
        const Eigen::VectorXd inverse = normal.solve(Eigen::VectorXd(Eigen::VectorXd::Unit(count, j)));
        const double value = solution[j] / lengths[j];
        const double margin = reach * std::sqrt(inverse[j]) / lengths[j];
        estimates.push_back({value, value - margin, value + margin});
    }
    return estimates;
}

}  // namespace sketchwarp::results
