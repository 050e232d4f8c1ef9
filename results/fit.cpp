#include "results/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace sketchwarp::results {
namespace {

/// A wider interval settles nothing, wherever its middle lies.
constexpr double max_half_width = 0.3;
constexpr std::string_view theory_prefix = "theory_";

/// The slope of log y on log x, over the medians of the points where both are positive.
std::optional<Estimate> exponent_of(const Group& group, const std::string& x, const std::string& y) {
    std::array<std::vector<double>, 2> columns;
    std::vector<double> values;
    for (const Sample* sample : group.samples) {
        const double log_x = std::log(sample->number(x));
        const double log_y = std::log(sample->number(y));
        if (!std::isfinite(log_x) || !std::isfinite(log_y)) continue;
        columns[0].push_back(log_x);
        columns[1].push_back(1);
        values.push_back(log_y);
    }
    const std::vector<Estimate> line = least_squares(columns, values);
    return line.empty() ? std::nullopt : std::optional(line.front());
}

/// Pruning may weaken as a variable grows, so that work rises faster than its bound while it stays under it.
double explained_by_pruning(const Group& group, const std::string& variable, const std::string& measure) {
    const auto under_bound = [](const Sample* sample) {
        return sample->number("cells") <= sample->number("theory_cells") * (1 + 1e-9);
    };
    if ((measure != "seconds" && measure != "cells") || !std::ranges::all_of(group.samples, under_bound))
        return -HUGE_VAL;
    const auto cells = exponent_of(group, variable, "cells");
    return cells ? cells->value : -HUGE_VAL;
}

double to_four_places(double value) { return std::round(value * 1e4) / 1e4 + 0.0; }

void fit_curve(const MeasuredSweep& sweep, const Group& group, const std::string& variable, Fit fit, Rows& fits) {
    const Row& first = group.samples.front()->rows.front();
    for (const auto& [column, value] : first.fields()) {
        if (!column.starts_with(theory_prefix)) continue;
        const std::string measure = column.substr(theory_prefix.size());
        const auto measured = exponent_of(group, variable, measure);
        const auto predicted = exponent_of(group, variable, column);
        if (!measured || !predicted) continue;
        const bool bounded = group.samples.front()->is_bounded(measure);
        Theory theory{predicted->value, fit == Fit::upper_bound || bounded};
        if (bounded) {
            const Group far_end{"", {group.samples.end() - 2, group.samples.end()}};
            theory.final_slope = exponent_of(far_end, variable, column).value_or(*predicted).value;
            theory.explained = explained_by_pruning(group, variable, measure);
        }
        fits.push_back({{"kernel", first.has("kernel") ? first.text("kernel") : group.name},
                        {"measure", measure},
                        {"variable", variable},
                        {"exponent", to_four_places(measured->value)},
                        {"low", to_four_places(measured->low)},
                        {"high", to_four_places(measured->high)},
                        {"theory", to_four_places(theory.exponent)},
                        {"verdict", verdict(*measured, theory)},
                        {"experiment", sweep.experiment},
                        {"sweep", sweep.name},
                        {"setting", group.name},
                        {"points", group.samples.size()}});
    }
}

/// Each point is divided by its own time, so that the errors which are minimised are relative.
std::optional<Row> fit_search_model(const Group& group) {
    std::vector<std::vector<double>> terms(3);
    for (const Sample* sample : group.samples) {
        const double seconds = sample->number("seconds") / sample->number("query_count");
        const double references = sample->number("N");
        terms[0].push_back(references * sample->number("mean_m") * sample->number("mean_n") / seconds);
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

std::string_view verdict(const Estimate& exponent, const Theory& theory) {
    const double floor = theory.exponent - exponent_tolerance;
    const double ceiling = std::max({theory.exponent, theory.final_slope, theory.explained}) + exponent_tolerance;
    if (std::isnan(exponent.low)) return "too noisy";
    if (exponent.low > ceiling) return "disagrees";
    if (exponent.high < floor) return theory.upper_bound ? "below the bound" : "disagrees";
    const bool narrow = exponent.high - exponent.low <= 2 * max_half_width;
    if (narrow && std::abs(exponent.value - theory.exponent) <= exponent_tolerance) return "agrees";
    const bool follows_cells = exponent.value <= theory.explained + exponent_tolerance;
    const bool under = follows_cells || (narrow ? exponent.value : exponent.high) <= ceiling;
    return theory.upper_bound && under ? "below the bound" : "too noisy";
}

Rows fit_exponents(const MeasuredSweep& sweep, const std::map<std::string, Fit>& fit_of) {
    Rows fits;
    for (const std::string& variable : sweep.varied_numbers()) {
        const Fit fit = fit_of.contains(variable) ? fit_of.at(variable) : Fit::tight;
        if (fit == Fit::none) continue;
        for (const Group& group : sweep.groups_across({variable})) fit_curve(sweep, group, variable, fit, fits);
    }
    return fits;
}

Rows fit_search_models(std::span<const MeasuredSweep> sweeps) {
    const Names in_model{"N", "m", "n", "length", "k", "query_count", "seed", "dataset", "published_error_rate"};
    std::vector<const Sample*> searches;
    Names others;
    for (const MeasuredSweep& sweep : sweeps) {
        if (sweep.kind != "search") continue;
        for (const Sample& sample : sweep.samples) searches.push_back(&sample);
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
