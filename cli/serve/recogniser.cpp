#include "cli/serve/recogniser.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/json.hpp"
#include "io/series/readers.hpp"

namespace sketchwarp::cli {
namespace {

Json drawing_json(const Drawing& drawing) {
    return Json::array(drawing, [](const Stroke& stroke) {
        return Json::array(std::array{Json::array(stroke, &Position::x), Json::array(stroke, &Position::y)});
    });
}

Drawing read_drawing(std::string_view ndjson) {
    if (!trim(ndjson).starts_with('{')) fail("the request is not a JSON object");
    InputFile file("request", ndjson);
    Input input;
    read_series_file(file, "request.ndjson", {}, input);
    const Dataset& drawings = input.dataset;
    if (drawings.size() != 1) fail("the request has {} drawings, not one", drawings.size());
    if (drawings.points() > Recogniser::max_points) {
        fail("the drawing has {} points, more than the limit of {}", drawings.points(), Recogniser::max_points);
    }
    return drawing_of(drawings, 0);
}

double median(std::vector<double> values) {
    const auto middle = values.begin() + values.size() / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace

Recogniser::Recogniser(const Input& references, const Operands& operands, Features features, Vote vote)
    : sketches_(references.dataset),
      features_(std::move(features)),
      vote_(vote),
      classes_(classes_of_references(sketches_)),
      form_(form_of(references)),
      index_(operands.references, operands.options) {}

std::size_t Recogniser::most_neighbours() const { return std::min(max_k, sketches_.size()); }

std::string Recogniser::describe(std::size_t k) const {
    return Json::object({{"references", sketches_.size()},
                         {"classes", Json::array(classes_.names, std::identity())},
                         {"features", features_.text()},
                         {"k", k},
                         {"max_k", most_neighbours()}})
        .text();
}

std::string Recogniser::recognise(std::string_view ndjson, std::size_t k) const {
    if (k == 0 || k > most_neighbours()) fail("k must be from 1 to {}", most_neighbours());
    const Drawing drawing = conformed(read_drawing(ndjson));
    Dataset query(2, Dataset::Kind::sketches);
    add_drawing(query, drawing);
    const SearchResult found = index_.search(features_.apply(query), k);
    const std::vector<double> shares = vote_shares(found.sums_of(0), classes_, vote_);
    const auto vote_json = [&](std::size_t i) {
        return Json::object({{"label", classes_.names[i]}, {"share", shares[i]}});
    };
    const auto neighbour_json = [&](const Neighbour& neighbour) {
        return Json::object({{"index", neighbour.index},
                             {"label", sketches_.label(neighbour.index)},
                             {"distance", neighbour.distance},
                             {"drawing", drawing_json(drawing_of(sketches_, neighbour.index))}});
    };
    return Json::object({{"votes", Json::array(ranked_classes(shares), vote_json)},
                         {"neighbours", Json::array(found.neighbours, neighbour_json)},
                         {"drawing", drawing_json(drawing)}})
        .text();
}

Recogniser::Form Recogniser::form_of(const Input& references) {
    const Dataset& sketches = references.dataset;
    std::vector<double> lefts;
    std::vector<double> tops;
    std::vector<double> sides;
    for (std::size_t i = 0; i < sketches.size(); i += 1 + sketches.size() / 1000) {
        const Box box = bounds_of(drawing_of(sketches, i));
        lefts.push_back(box.x);
        tops.push_back(box.y);
        sides.push_back(std::max(box.width, box.height));
    }
    const double side = median(sides);
    return {{median(lefts), median(tops)},
            side,
            references.had_times ? 0 : side * quick_draw_tolerance / quick_draw_side,
            std::ranges::all_of(sketches.values(), [](double value) { return value == std::floor(value); })};
}

Drawing Recogniser::conformed(Drawing drawing) const {
    drawing = simplified(std::move(drawing), form_.side, form_.tolerance);
    for (Stroke& stroke : drawing) {
        for (Position& point : stroke) point = point + form_.corner;
    }
    return form_.whole_numbers ? rounded(std::move(drawing)) : drawing;
}

}  // namespace sketchwarp::cli
