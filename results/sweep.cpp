#include "results/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace sketchwarp::results {

Spread Sample::spread(std::string_view column) const {
    std::vector<double> values;
    for (const Row& row : rows) {
        if (const double value = row.number(column); !std::isnan(value)) values.push_back(value);
    }
    if (values.empty()) return {NAN, NAN, NAN};
    std::ranges::sort(values);
    return {values.front(), (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.back()};
}

Names Sample::measures() const {
    Names names;
    extend_columns(names, rows);
    names.erase(names.begin(), std::ranges::find(names, "repetition"));
    std::erase_if(names, [](const std::string& name) {
        return name == "repetition" || name == "bounds" || name.starts_with("theory_");
    });
    return names;
}

bool Sample::is_bounded(std::string_view measure) const {
    return fmt::format(" {} ", text("bounds")).find(fmt::format(" {} ", measure)) != std::string::npos;
}

std::string MeasuredSweep::label(std::string_view column) const {
    const auto found = labels.find(column);
    const std::string text = found == labels.end() ? std::string(column) : found->second;
    return is_in_percent(column) ? text.substr(0, text.rfind(" (")) + " (%)" : text;
}

std::string MeasuredSweep::file_name(std::string_view subject) const {
    return fmt::format("{:.35} {:.25} {}", experiment, name, subject);
}

bool MeasuredSweep::varies(std::string_view variable) const {
    return std::ranges::find(varied, variable) != varied.end();
}

bool MeasuredSweep::has(std::string_view column) const {
    return std::ranges::any_of(samples, [&](const Sample& sample) { return !sample.text(column).empty(); });
}

bool MeasuredSweep::is_in_percent(std::string_view variable) const {
    return std::ranges::any_of(
        samples, [&](const Sample& sample) { return !std::isnan(parse_percentage(sample.text(variable))); });
}

Names MeasuredSweep::varied_numbers() const {
    Names numbers = varied;
    std::erase_if(numbers, [&](const std::string& variable) {
        const bool in_percent = is_in_percent(variable);
        const auto is_on_axis = [&](const Sample& sample) {
            const double number = sample.number(variable);
            return number == 0 || (!std::isnan(number) && sample.text(variable).ends_with('%') == in_percent);
        };
        return variable == "resample" || !std::ranges::all_of(samples, is_on_axis);
    });
    return numbers;
}

std::vector<Group> MeasuredSweep::groups_across(const Names& free) const {
    Names shared = varied;
    for (const std::string& variable : free) std::erase(shared, variable);
    std::vector<Group> groups = group_by(shared, addresses(samples));
    if (free.empty()) return groups;
    for (Group& group : groups) {
        std::ranges::stable_sort(group.samples, {}, [&](const Sample* sample) {
            return std::fmin(sample->number(free.front()), HUGE_VAL);  // Text goes last.
        });
    }
    return groups;
}

Row MeasuredSweep::constants() const {
    Row shared;
    for (const std::string& variable : variables) {
        const std::string& first = samples.front().text(variable);
        const auto agrees = [&](const Sample& sample) { return sample.text(variable) == first; };
        if (!first.empty() && std::ranges::all_of(samples, agrees)) shared.set(variable, first);
    }
    return shared;
}

MeasuredSweep MeasuredSweep::subset(const std::vector<const Sample*>& kept) const {
    MeasuredSweep part{experiment, name, kind, variables, distinguishing(variables, kept), {}, {}, labels};
    for (const Sample* sample : kept) part.samples.push_back(*sample);
    return part;
}

std::string describe(const Row& row, const Names& variables) {
    std::string text;
    for (const std::string& variable : variables) {
        const std::string& value = row.text(variable);
        if (value.empty()) continue;
        const bool speaks_for_itself = std::isalpha(static_cast<unsigned char>(value.front())) != 0 &&
                                       value != "none" && value != "learned" && value != "true" && value != "false";
        if (!text.empty()) text += ", ";
        text += speaks_for_itself ? value : fmt::format("{} = {}", variable, value);
    }
    return text;
}

Names distinguishing(const Names& variables, const std::vector<const Sample*>& samples) {
    Names kept;
    std::size_t classes = 1;
    for (const std::string& variable : variables) {
        kept.push_back(variable);
        std::set<Names> seen;
        for (const Sample* sample : samples) seen.insert(sample->rows.front().texts(kept));
        if (seen.size() <= classes) kept.pop_back();
        classes = std::max(classes, seen.size());
    }
    return kept;
}

std::vector<Group> group_by(const Names& variables, const std::vector<const Sample*>& samples) {
    std::vector<Group> groups;
    std::map<Names, std::size_t> positions;
    for (const Sample* sample : samples) {
        const auto [found, is_new] = positions.emplace(sample->rows.front().texts(variables), groups.size());
        if (is_new) groups.push_back({describe(sample->rows.front(), variables), {}});
        groups[found->second].samples.push_back(sample);
    }
    return groups;
}

std::vector<const Sample*> addresses(const std::vector<Sample>& samples) {
    std::vector<const Sample*> all;
    all.reserve(samples.size());
    for (const Sample& sample : samples) all.push_back(&sample);
    return all;
}

std::vector<MeasuredSweep> arrange_sweeps(RowFile results, Rows details) {
    const auto last = std::ranges::find(results.columns, "repetition");
    const auto point = std::find(results.columns.begin(), last, "point");
    const Names variables(point == last ? last : point + 1, last);
    const Names sweep_key{"experiment", "sweep"};
    const Names point_key{"experiment", "sweep", "point_id", "point"};

    std::vector<MeasuredSweep> sweeps;
    std::map<Names, std::size_t> sweep_at;
    std::map<Names, std::size_t> sample_at;
    for (Row& row : results.rows) {
        const auto [place, is_new] = sweep_at.emplace(row.texts(sweep_key), sweeps.size());
        if (is_new) sweeps.push_back({row.text("experiment"), row.text("sweep"), row.text("kind"), variables});
        std::vector<Sample>& samples = sweeps[place->second].samples;
        const std::size_t position = sample_at.emplace(row.texts(point_key), samples.size()).first->second;
        if (position == samples.size()) samples.emplace_back();
        samples[position].rows.push_back(std::move(row));
    }
    for (Row& row : details) {
        if (const auto found = sample_at.find(row.texts(point_key)); found != sample_at.end())
            sweeps[sweep_at.at(row.texts(sweep_key))].samples[found->second].details.push_back(std::move(row));
    }
    for (MeasuredSweep& sweep : sweeps) {
        std::ranges::stable_sort(sweep.samples, {}, [](const Sample& sample) {
            return std::fmin(sample.rows.front().number("point"), HUGE_VAL);
        });
        sweep.varied = distinguishing(variables, addresses(sweep.samples));
    }
    return sweeps;
}

}  // namespace sketchwarp::results
