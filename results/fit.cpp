#include "results/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>

namespace sketchwarp::results {
namespace {

constexpr std::string_view theory_prefix = "theory_";

bool is_time(std::string_view measure) { return measure.ends_with("seconds"); }

/// One measure along one curve, at the points where it and its theory have a place on logarithmic axes.
struct Growth {
    std::string variable;
    std::string measure;
    std::string theory;
    std::vector<const Sample*> samples{};

    Growth(const Group& curve, std::string x, const std::string& y)
        : variable(std::move(x)), measure(y), theory(std::string(theory_prefix) + y) {
        for (const Sample* sample : curve.samples) {
            const auto has_place = [&](const std::string& name) {
                return std::isfinite(std::log(sample->number(name)));
            };
            if (has_place(variable) && has_place(measure) && has_place(theory)) samples.push_back(sample);
        }
    }

    /// The least-squares slope of a column's medians, if the variable has two values or more.
    std::optional<Estimate> exponent(const std::string& column) const {
        std::array<std::vector<double>, 2> columns;
        std::vector<double> values;
        for (const Sample* sample : samples) {
            columns[0].push_back(std::log(sample->number(variable)));
            columns[1].push_back(1);
            values.push_back(std::log(sample->number(column)));
        }
        const std::vector<Estimate> line = least_squares(columns, values);
        return line.empty() ? std::nullopt : std::optional(line.front());
    }

    /// A column at point i over the same at the point before.
    double ratio(const std::string& column, std::size_t i) const {
        return samples[i]->number(column) / samples[i - 1]->number(column);
    }

    /// A column's slope over that step.
    double step(const std::string& column, std::size_t i) const {
        return std::log(ratio(column, i)) / std::log(ratio(variable, i));
    }
};

/// The exponents that a theory allows: from `least` to `most`, give or take the tolerance.
struct Allowed {
    double least;
    double most;
    double tolerance;

    bool excludes(double low, double high) const { return low > most + tolerance || high < least - tolerance; }
    bool holds(double exponent) const { return !excludes(exponent, exponent); }
};

/// The count of all cells is the one theory that gives a height, and not only a slope. Filters and idle lanes may
/// compute as many again.
bool stays_under_worst_case(const Growth& growth) {
    return std::ranges::all_of(growth.samples, [](const Sample* sample) {
        return sample->number("cells") <= 2 * sample->number("theory_cells");
    });
}

/// A worst case allows any less growth. It also allows its own last slope, as m + n ends by growing as n does, and the
/// slope of cells that stay under it, as pruning may weaken.
Allowed allowed_exponents(const Growth& growth, double theory, bool is_bound) {
    const double tolerance = is_time(growth.measure) ? time_tolerance : count_tolerance;
    if (!is_bound) return {theory, theory, tolerance};
    double most = std::fmax(theory, growth.step(growth.theory, growth.samples.size() - 1));
    const std::optional<Estimate> cells = growth.exponent("cells");
    if (cells && growth.measure != "bytes" && stays_under_worst_case(growth)) most = std::fmax(most, cells->value);
    return {-HUGE_VAL, most, tolerance};
}

/// The slope of each step from one point to the next, as it would be if the theory were a straight line.
std::vector<double> straightened_steps(const Growth& growth, double theory) {
    std::vector<double> slopes;
    for (std::size_t i = 1; i < growth.samples.size(); ++i)
        slopes.push_back(theory + growth.step(growth.measure, i) - growth.step(growth.theory, i));
    return slopes;
}

/// The time of a unit of work at the last point over that at the first, or NaN if their repetitions overlap.
/// The work is the theory's, times the share of it that was counted, if any was.
double unit_time_ratio(const Growth& time, const Growth* work) {
    const auto per_unit = [&](const Sample& sample) {
        const double share = work == nullptr ? 1 : sample.number(work->measure) / sample.number(work->theory);
        const double units = share * sample.number(time.theory);
        const Spread seconds = sample.spread(time.measure);
        return Spread{seconds.low / units, seconds.median / units, seconds.high / units};
    };
    const Spread first = per_unit(*time.samples.front());
    const Spread last = per_unit(*time.samples.back());
    return first.high < last.low || last.high < first.low ? last.median / first.median : NAN;
}

double to_four_places(double value) { return std::round(value * 1e4) / 1e4 + 0.0; }

/// The exponent and its verdict, or nothing if there is no slope to fit.
std::optional<Row> judge(const Growth& growth, Fit fit) {
    std::optional<Estimate> exponent = growth.exponent(growth.measure);
    const std::optional<Estimate> theory = growth.exponent(growth.theory);
    if (!exponent || !theory) return std::nullopt;
    const bool is_bound = fit == Fit::upper_bound || growth.samples.front()->is_bounded(growth.measure);
    const Allowed allowed = allowed_exponents(growth, theory->value, is_bound);
    // Under a flat worst case, a time's own tolerance would let a rise of a half pass for agreement.
    const bool follows_bound =
        theory->value > count_tolerance
            ? exponent->value >= allowed.most - count_tolerance && allowed.most <= theory->value + count_tolerance
            : std::abs(exponent->value - theory->value) <= count_tolerance;
    if (!is_time(growth.measure)) exponent->low = exponent->high = exponent->value;
    Row row{{"measure", growth.measure},
            {"variable", growth.variable},
            {"exponent", to_four_places(exponent->value)},
            {"low", to_four_places(exponent->low)},
            {"high", to_four_places(exponent->high)},
            {"theory", to_four_places(theory->value)},
            {"verdict", !is_bound || follows_bound ? "agrees" : "below the bound"},
            {"points", growth.samples.size()}};

    const bool is_settled = exponent->low > allowed.least - 1 && exponent->high < allowed.most + 1;
    if (is_settled && allowed.holds(exponent->value)) return row;

    // One jump, as where a cache ends or another engine takes over, is a constant factor.
    const std::vector<double> steps = straightened_steps(growth, theory->value);
    const auto strays = [&](double slope) { return !allowed.holds(slope); };
    if (steps.size() >= 3 && std::ranges::count_if(steps, strays) == 1) {
        const std::size_t i = std::ranges::find_if(steps, strays) - steps.begin() + 1;
        if (exponent->value > theory->value) row.set("verdict", "agrees");
        row.set("jump_at", growth.samples[i]->text(growth.variable));
        row.set("jump_ratio", to_four_places(growth.ratio(growth.measure, i) / growth.ratio(growth.theory, i)));
        return row;
    }
    const bool is_beyond = allowed.excludes(exponent->low, exponent->high) ||
                           allowed.excludes(std::ranges::min(steps), std::ranges::max(steps));
    row.set("verdict", is_beyond && !std::isnan(exponent->low) ? "disagrees" : "too noisy");
    return row;
}

Rows fit_curve(const Group& curve, const std::string& variable, Fit fit) {
    Names columns;
    for (const Sample* sample : curve.samples) extend_columns(columns, sample->rows);
    Rows fits;
    for (const std::string& column : columns) {
        if (!column.starts_with(theory_prefix)) continue;
        if (auto row = judge({curve, variable, column.substr(theory_prefix.size())}, fit))
            fits.push_back(std::move(*row));
    }

    // A count other than memory is one of work: cells for a search, comparisons for the queue.
    const auto counted = std::ranges::find_if(
        fits, [](const Row& row) { return !is_time(row.text("measure")) && row.text("measure") != "bytes"; });
    const bool is_counted = counted != fits.end();
    const Growth work(curve, variable, is_counted ? counted->text("measure") : "");
    const bool lacked_cores =
        variable == "threads" && std::ranges::any_of(curve.samples, [](const Sample* s) { return was_busy(*s); });
    const bool cut_pairs_short = std::ranges::any_of(curve.samples, [](const Sample* sample) {
        return sample->number("abandoned") > 0 || sample->number("dropped_by_filter") > 0;
    });
    for (Row& row : fits) {
        if (!is_time(row.text("measure"))) continue;
        const auto overrule = [&](const char* verdict) {
            row.set("verdict", verdict);
            for (const char* column : {"jump_at", "jump_ratio"}) row.set(column, "");
        };
        if (lacked_cores) overrule("too noisy");
        if (is_counted && counted->text("verdict") == "disagrees") overrule("disagrees");
        // Savings that nothing counted leave the work unknown.
        if (!is_counted && cut_pairs_short) continue;
        const double ratio = unit_time_ratio({curve, variable, row.text("measure")}, is_counted ? &work : nullptr);
        row.set("unit_time_ratio", to_four_places(ratio));
    }
    return fits;
}

/// The cells of one pair that the window allows, or NaN. Results need not have the column `band_cells`.
double cells_of_pair(const Sample& sample) {
    if (sample.text("window") == "none") return sample.number("mean_m") * sample.number("mean_n");
    if (!sample.text("band_cells").empty()) return sample.number("band_cells");
    return sample.number("theory_cells") / (sample.number("query_count") * sample.number("N"));
}

/// Each point is divided by its own time, so that the errors which are minimised are relative.
std::optional<Row> fit_search_model(const Group& group) {
    std::vector<std::vector<double>> terms(3);
    for (const Sample* sample : group.samples) {
        const double seconds = sample->number("seconds") / sample->number("query_count");
        const double references = sample->number("N");
        terms[0].push_back(references * cells_of_pair(*sample) / seconds);
        terms[1].push_back(references * std::log2(sample->number("k")) / seconds);
        terms[2].push_back(1 / seconds);
    }
    Names names{"a", "b", "c"};
    if (group_by({"k"}, group.samples).size() == 1) {
        terms.erase(terms.begin() + 1);
        names.erase(names.begin() + 1);
    }
    const std::vector<Estimate> estimates = least_squares(terms, std::vector(group.samples.size(), 1.0));
    if (estimates.empty() || group.samples.size() < terms.size() + 2) return std::nullopt;

    Row model;
    std::vector<double> errors(group.samples.size(), -1);
    for (std::size_t term = 0; term < terms.size(); ++term) {
        model.set(names[term], estimates[term].value);
        model.set(names[term] + "_low", estimates[term].low);
        model.set(names[term] + "_high", estimates[term].high);
        for (std::size_t i = 0; i < errors.size(); ++i) errors[i] += estimates[term].value * terms[term][i];
    }
    model.set("worst_error", std::max(std::ranges::max(errors), -std::ranges::min(errors)));
    model.set("points", errors.size());
    return model;
}

}  // namespace

bool was_busy(const Sample& sample) { return 2 * where(sample.rows, {{"busy", "true"}}).size() >= sample.rows.size(); }

Rows fit_exponents(const MeasuredSweep& sweep, const std::map<std::string, Fit>& fit_of) {
    Rows fits;
    for (const std::string& variable : sweep.varied_numbers()) {
        const Fit fit = fit_of.contains(variable) ? fit_of.at(variable) : Fit::tight;
        if (fit == Fit::none) continue;
        for (const Group& curve : sweep.groups_across({variable})) {
            const std::string& kernel = curve.samples.front()->text("kernel");
            for (Row& row : fit_curve(curve, variable, fit)) {
                row.merge({{"kernel", kernel.empty() ? curve.name : kernel},
                           {"experiment", sweep.experiment},
                           {"sweep", sweep.name},
                           {"setting", curve.name}});
                fits.push_back(std::move(row));
            }
        }
    }
    return fits;
}

Rows fit_search_models(std::span<const MeasuredSweep> sweeps) {
    const Names in_model{"N", "m", "n", "length", "k", "query_count", "seed", "dataset", "published_error_rate"};
    std::vector<const Sample*> searches;
    Names others;
    for (const MeasuredSweep& sweep : sweeps) {
        if (sweep.kind != "search") continue;
        for (const Sample& sample : sweep.samples) {
            if (sample.number("seconds") > 0 && cells_of_pair(sample) > 0) searches.push_back(&sample);
        }
        others = sweep.variables;
    }
    for (const std::string& variable : in_model) std::erase(others, variable);

    Rows models;
    for (const Group& experiment : group_by({"experiment"}, searches)) {
        for (const Group& group : group_by(distinguishing(others, experiment.samples), experiment.samples)) {
            const std::optional<Row> fitted = fit_search_model(group);
            if (!fitted) continue;
            const Sample& first = *group.samples.front();
            models.push_back(
                {{"kernel", first.text("kernel")}, {"experiment", first.text("experiment")}, {"setting", group.name}});
            models.back().merge(*fitted);
        }
    }
    return models;
}

}  // namespace sketchwarp::results
