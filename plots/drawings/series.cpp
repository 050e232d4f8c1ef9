#include "plots/drawings/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "elastic/band.hpp"
#include "elastic/point_cost.hpp"
#include "elastic/rule.hpp"
#include "plots/drawings/outlines.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::plots {
namespace {

using outlines::add_outline, outlines::extremes_of, outlines::fit, outlines::ink, outlines::inset, outlines::is_sketch,
    outlines::orange, outlines::outline_of;

constexpr Rgb faint{165, 172, 180};
constexpr Rgb blue{0, 114, 178};
constexpr Rgb pale_grey{244, 245, 247};
constexpr Rgb pale_blue{224, 238, 249};
constexpr Rgb pale_orange{253, 234, 220};

constexpr double line_height = 16;
constexpr double gap = 8;

/// A picture of one series above two lines of text.
struct Tile {
    static constexpr double side = 136;
    static constexpr Position pitch{side + gap, side + 2 * line_height + gap};

    const Dataset& data;
    std::size_t index;
    std::string remark;
    Rgb background;

    void add_to(Scene& scene, std::size_t row, std::size_t column) const {
        constexpr std::array channel_colours{ink, blue, orange, faint};
        const Box box{gap + column * pitch.x, 2 * gap + line_height + row * pitch.y, side, side};
        scene.patches.push_back({box, background});
        Drawing outlines;
        const std::size_t channels = is_sketch(data) ? 1 : std::min(data.dimensions(), channel_colours.size());
        for (std::size_t channel = 0; channel < channels; ++channel)
            outlines.push_back(outline_of(data, index, channel));
        const Box bounds = bounds_of(outlines);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            fit(outlines[channel], bounds, inset(box, gap), is_sketch(data));
            add_outline(scene, data, index, outlines[channel], channel_colours[channel]);
        }
        scene.captions.push_back({{box.x, box.y + side + 2, side, line_height}, data.label(index), ink});
        scene.captions.push_back({{box.x, box.y + side + line_height, side, line_height}, remark, ink});
    }
};

Scene tiled_scene(std::size_t rows, std::size_t columns, std::string title) {
    Scene scene{gap + std::max<std::size_t>(columns, 3) * Tile::pitch.x, 2 * gap + line_height + rows * Tile::pitch.y};
    scene.captions.push_back({{0, gap, scene.width, line_height}, std::move(title), ink});
    return scene;
}

void add_neighbour(Scene& scene, std::size_t row, std::size_t column, const FetchReference& references,
                   const Neighbour& neighbour, const std::string& true_label) {
    const Dataset reference = references(neighbour.index);
    const bool disagrees = !true_label.empty() && reference.label(0) != true_label;
    Tile{reference, 0, fmt::format("#{}: {:.5g}", neighbour.index, neighbour.distance),
         disagrees ? pale_orange : pale_grey}
        .add_to(scene, row, column);
}

void add_matched_points(Scene& scene, const Dataset& a, const Dataset& b, std::span<const PathStep> path,
                        std::size_t channel, const Box& box) {
    constexpr std::size_t most_links = 160;
    const bool sketches = is_sketch(a) && is_sketch(b);
    Drawing outlines{outline_of(a, 0, channel), outline_of(b, 0, channel)};
    const Box bounds = bounds_of(outlines);
    const Position size = sketches ? Position{box.width, box.height} * 0.58 : Position{box.width, box.height * 0.45};
    fit(outlines[0], bounds, {box.x, box.y, size.x, size.y}, sketches);
    fit(outlines[1], bounds, {box.x + box.width - size.x, box.y + box.height - size.y, size.x, size.y}, sketches);
    std::vector<PathStep> matched;
    std::ranges::copy_if(path, std::back_inserter(matched), &PathStep::matched);
    const std::size_t links = std::min(matched.size(), most_links);
    for (std::size_t link = 0; link < links; ++link) {
        const PathStep& step = matched[link * (matched.size() - 1) / std::max<std::size_t>(links - 1, 1)];
        scene.lines.push_back({{outlines[0][step.i], outlines[1][step.j]}, 0.6, faint});
    }
    add_outline(scene, a, 0, outlines[0], blue);
    add_outline(scene, b, 0, outlines[1], orange);
}

/// The costs at the middles of rows x columns equal parts of the matrix; -1 outside the window.
std::vector<double> sampled_costs(Series a, Series b, const Options& options, std::size_t rows, std::size_t columns) {
    const Band band = Band::of(options.window, a.length(), b.length());
    const Cost kind = Distance::of(options).cost;
    std::vector<double> scales = options.weights.empty() ? std::vector(a.dimensions, 1.0) : options.weights;
    for (double& scale : scales) scale = scale_for_weight(kind, scale);
    const auto cost_at = [&](std::size_t i, std::size_t j) {
        return AnyPointCost{kind, a.dimensions}.of(
            [&](std::size_t d) { return scales[d] * (a.point(i)[d] - b.point(j)[d]); });
    };
    std::vector<double> costs;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            const std::size_t i = (2 * row + 1) * band.m / (2 * rows);
            const std::size_t j = (2 * column + 1) * band.n / (2 * columns);
            costs.push_back(j >= band.begin(i) && j < band.end(i) ? cost_at(i, j) / divisor(kind, a.dimensions) : -1);
        }
    }
    return costs;
}

/// From white to dark blue. The root spreads out the low costs, among which the path runs.
Rgb shade_of(double cost, double highest) {
    const double depth = cost < highest ? std::sqrt(cost / highest) : (cost > 0 ? 1 : 0);
    const auto towards = [depth](int darkest) { return static_cast<std::uint8_t>(255 - depth * (255 - darkest)); };
    return {towards(8), towards(58), towards(117)};
}

void add_cost_matrix(Scene& scene, Series a, Series b, std::span<const PathStep> path, const Options& options,
                     const Box& box) {
    constexpr std::size_t most_cells = 100;
    constexpr Rgb outside_window{222, 219, 212};
    const std::size_t rows = std::min(a.length(), most_cells);
    const std::size_t columns = std::min(b.length(), most_cells);
    const std::vector<double> costs = sampled_costs(a, b, options, rows, columns);
    const double highest = std::max(0.0, std::ranges::max(costs));
    const Position cell{box.width / columns, box.height / rows};
    scene.patches.push_back({inset(box, -1), faint});
    for (std::size_t at = 0; at < costs.size(); ++at) {
        const std::size_t row = at / columns;
        scene.patches.push_back({{box.x + cell.x * (at % columns), box.y + cell.y * row, cell.x, cell.y},
                                 costs[at] < 0 ? outside_window : shade_of(costs[at], highest)});
    }
    Stroke route;
    for (const PathStep& step : path) {
        route.push_back(
            {box.x + box.width * (step.j + 0.5) / b.length(), box.y + box.height * (step.i + 0.5) / a.length()});
    }
    scene.lines.push_back({extremes_of(route), 2, orange});
    scene.captions.push_back({{box.x, box.y + box.height + gap, box.width, line_height},
                              fmt::format("A down, B across. White is 0, darkest is {:.4g}", highest),
                              ink});
}

std::string cost_matrix_title(const Options& options) {
    const char* costs = options.weights.empty() ? "Point costs" : "Weighted costs";
    if (options.steps != Steps::symmetric1)
        return fmt::format("{}, and the best path by {}", costs, name_of(options.steps));
    if (options.measure.is_dtw()) return fmt::format("{}, and the path of least sum", costs);
    const bool is_soft = traits_of(options.measure).total == Total::soft;
    return fmt::format("{}, and {} path of {}", costs, is_soft ? "a likely" : "the best", options.measure.name());
}

}  // namespace

Scene neighbours_scene(const FetchReference& references, const Dataset& queries, const SearchResult& result,
                       std::size_t query, std::size_t number) {
    constexpr std::size_t columns = 8;
    const std::size_t shown = std::min(result.k, columns * columns - 1);
    Scene scene = tiled_scene(shown / columns + 1, std::min(shown + 1, columns),
                              fmt::format("Query {} and its {} nearest, with index and distance", number, shown));
    Tile{queries, query, fmt::format("query {}", number), pale_blue}.add_to(scene, 0, 0);
    for (std::size_t rank = 1; rank <= shown; ++rank) {
        add_neighbour(scene, rank / columns, rank % columns, references, result.of(query)[rank - 1],
                      queries.label(query));
    }
    return scene;
}

Scene mistakes_scene(const FetchReference& references, const Dataset& queries, const SearchResult& result,
                     std::span<const std::string> predicted) {
    const auto [errors, total] = count_errors(queries.labels(), predicted);
    const std::size_t rows = std::min<std::size_t>(errors, 100);
    const std::size_t shown = std::min<std::size_t>(result.k, 7);
    Scene scene = tiled_scene(rows, shown + 1,
                              fmt::format("{} of {} wrong at k = {}{}", errors, total, result.k,
                                          rows < errors ? fmt::format(", the first {} shown", rows) : ""));
    for (std::size_t query = 0, row = 0; row < rows; ++query) {
        const std::string& label = queries.label(query);
        if (label.empty() || label == predicted[query]) continue;
        Tile{queries, query, fmt::format("#{} as {}", query, predicted[query]), pale_blue}.add_to(scene, row, 0);
        for (std::size_t rank = 1; rank <= shown; ++rank) {
            add_neighbour(scene, row, rank, references, result.of(query)[rank - 1], label);
        }
        ++row;
    }
    return scene;
}

Scene alignment_scene(const Dataset& a, const Dataset& b, std::span<const PathStep> path, const Options& options) {
    constexpr double side = 500;
    constexpr double margin = 32;
    Scene scene{2 * side + 3 * margin, side + 2 * margin};
    const Box left{margin, margin, side, side};
    const Box right{2 * margin + side, margin, side, side};
    const std::size_t channel = std::ranges::max_element(options.weights) - options.weights.begin();
    add_matched_points(scene, a, b, path, channel, left);
    add_cost_matrix(scene, a[0], b[0], path, options, right);
    const std::string part = is_sketch(a) || a.dimensions() == 1 ? "" : fmt::format(", channel {}", channel + 1);
    scene.captions.push_back({{left.x, gap, side, line_height}, fmt::format("Matched points{}", part), ink});
    scene.captions.push_back({{right.x, gap, side, line_height}, cost_matrix_title(options), ink});
    const double below = margin + side + gap;
    scene.captions.push_back({{left.x, below, side / 2, line_height}, fmt::format("A: {} points", a.length(0)), blue});
    scene.captions.push_back(
        {{left.x + side / 2, below, side / 2, line_height}, fmt::format("B: {} points", b.length(0)), orange});
    return scene;
}

}  // namespace sketchwarp::plots
