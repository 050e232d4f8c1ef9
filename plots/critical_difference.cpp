#include "plots/critical_difference.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sketchwarp::plots {

Diagram critical_difference_diagram(const results::Ranking& ranking, const Names& methods) {
    using Align = Diagram::Align;
    // All lengths are in points.
    constexpr double axis_length = 260;
    constexpr double axis_y = 22;
    constexpr double overhang = 12;
    constexpr double clique_spacing = 7;
    constexpr double name_spacing = 15;
    constexpr double letter_width = 5.6;

    const std::size_t count = methods.size();
    const std::size_t longest = std::ranges::max(methods, {}, &std::string::size).size();
    const double left = 55 + letter_width * static_cast<double>(std::min<std::size_t>(longest, 150));
    const double right = left + axis_length;
    const auto x_of = [&](double rank) { return right - axis_length * (rank - 1) / static_cast<double>(count - 1); };
    const auto x_at = [&](std::size_t place) { return x_of(ranking.mean_ranks[ranking.order[place]]); };

    Diagram diagram{.width = right + left, .lines = {{left, axis_y, right, axis_y}}};
    for (std::size_t rank = 1; rank <= count; rank += 1 + count / 18) {
        const double x = x_of(static_cast<double>(rank));
        diagram.lines.push_back({x, axis_y, x, axis_y - 5});
        diagram.texts.push_back({std::to_string(rank), x, axis_y - 13, Align::centre});
    }
    double y = axis_y + 2;
    for (const results::Clique& clique : ranking.cliques) {
        y += clique_spacing;
        diagram.lines.push_back({x_at(clique.last) - 3, y, x_at(clique.first) + 3, y, 4});
    }
    // The outermost methods are named first, so that no lines cross.
    for (std::size_t place = 0; place < count; ++place) {
        const bool on_right = 2 * place < count;
        const double name_y = y + name_spacing * static_cast<double>(on_right ? place + 1 : count - place);
        const double end = on_right ? right + overhang : left - overhang;
        diagram.lines.push_back({x_at(place), axis_y, x_at(place), name_y});
        diagram.lines.push_back({x_at(place), name_y, end, name_y});
        const std::size_t method = ranking.order[place];
        diagram.texts.push_back({fmt::format("{} ({:.2f})", methods[method], ranking.mean_ranks[method]),
                                 on_right ? end + 4 : end - 4, name_y, on_right ? Align::left : Align::right});
        diagram.height = std::max(diagram.height, name_y + name_spacing);
    }
    return diagram;
}

}  // namespace sketchwarp::plots
