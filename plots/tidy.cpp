#include "plots/tidy.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "plots/axes.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::plots {
namespace {

bool drop_empty(LineChart& chart) {
    for (Curve& curve : chart.curves) {
        std::erase_if(curve.marks,
                      [&](const Mark& mark) { return !can_show(chart.x, mark.x) || !can_show(chart.y, mark.y); });
    }
    std::erase_if(chart.curves, [](const Curve& curve) { return curve.marks.empty(); });
    return std::ranges::any_of(chart.curves, [](const Curve& curve) { return curve.style != Curve::Style::dashed; });
}

bool drop_empty(BarChart& chart) {
    // A bar of 0 shows its value, unless it is stacked.
    const auto shows = [&](double value) { return can_show(chart.axis, value) && (!chart.stacked || value != 0); };
    std::erase_if(chart.series, [&](const Bars& bars) { return std::ranges::none_of(bars.values, shows); });
    for (Bars& bars : chart.series) bars.values.resize(chart.categories.size(), missing);
    for (auto i = std::ssize(chart.categories) - 1; i >= 0; --i) {
        if (std::ranges::any_of(chart.series, [&](const Bars& bars) { return shows(bars.values[i]); })) continue;
        chart.categories.erase(chart.categories.begin() + i);
        for (Bars& bars : chart.series) bars.values.erase(bars.values.begin() + i);
    }
    return !chart.categories.empty();
}

bool drop_empty(const HeatMap& map) {
    return std::ranges::any_of(map.values, [&](double value) { return can_show(map.scale, value); });
}

bool drop_empty(const Diagram& diagram) { return !diagram.lines.empty(); }

/// A curve or a series of bars that has a name and lacks a colour.
struct Uncoloured {
    std::string name;
    std::size_t figure;
    std::optional<std::size_t>* colour;
};

std::vector<Uncoloured> uncoloured_parts(std::span<Figure> figures) {
    std::vector<Uncoloured> parts;
    for (std::size_t i = 0; i < figures.size(); ++i) {
        if (auto* lines = std::get_if<LineChart>(&figures[i].chart)) {
            for (Curve& curve : lines->curves) {
                if (curve.style == Curve::Style::dashed) continue;
                parts.push_back({curve.kernel.empty() ? curve.name : curve.kernel, i, &curve.colour});
            }
        } else if (auto* chart = std::get_if<BarChart>(&figures[i].chart)) {
            for (Bars& bars : chart->series) parts.push_back({bars.name, i, &bars.colour});
        }
    }
    std::erase_if(parts, [](const Uncoloured& part) { return part.name.empty() || part.colour->has_value(); });
    return parts;
}

}  // namespace

bool drop_empty_parts(Figure& figure) {
    return std::visit([](auto& chart) { return drop_empty(chart); }, figure.chart);
}

void assign_colours(std::span<Figure> figures) {
    std::map<std::string, std::vector<Uncoloured>> parts_named;
    std::vector<std::string> names;
    for (const Uncoloured& part : uncoloured_parts(figures)) {
        if (!parts_named.contains(part.name)) names.push_back(part.name);
        parts_named[part.name].push_back(part);
    }
    std::set<std::size_t> taken;
    std::vector<std::set<std::size_t>> colours_in(figures.size());
    const auto give = [&](const std::string& name, std::size_t place) {
        taken.insert(place);
        for (const Uncoloured& part : parts_named[name]) {
            *part.colour = place;
            colours_in[part.figure].insert(place % palette_size);
        }
    };
    for (std::size_t place = 0; place < kernels().size(); ++place) {
        const std::string name(kernels()[place]->name);
        if (std::erase(names, name) > 0) give(name, place);
    }
    for (const std::string& name : names) {
        std::set<std::size_t> beside;
        for (const Uncoloured& part : parts_named[name])
            beside.insert(colours_in[part.figure].begin(), colours_in[part.figure].end());
        if (beside.size() == palette_size) beside.clear();
        std::size_t place = 0;
        while (taken.contains(place) || beside.contains(place % palette_size)) ++place;
        give(name, place);
    }
}

}  // namespace sketchwarp::plots
