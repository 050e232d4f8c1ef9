#include "cli/serve/recogniser.hpp"

#include <algorithm>
#include <array>
#include <utility>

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

Recogniser::Recogniser(Gallery references, Vote vote)
    : references_(std::move(references)), vote_(vote), form_(form_of(references_)) {}

std::size_t Recogniser::most_neighbours() const { return std::min(max_k, references_.size); }

std::string Recogniser::describe(std::size_t k) const {
    return Json::object({{"references", references_.size},
                         {"classes", Json::array(references_.classes, std::identity())},
                         {"features", references_.features},
                         {"k", k},
                         {"max_k", most_neighbours()}})
        .text();
}

std::string Recogniser::recognise(std::string_view ndjson, std::size_t k) const {
    if (k == 0 || k > most_neighbours()) fail("k must be from 1 to {}", most_neighbours());
    const Drawing drawing = conformed(read_drawing(ndjson));
    Dataset query(2, Dataset::Kind::sketches);
    add_drawing(query, drawing);
    const SearchResult found = references_.search(query, k);

    // The neighbours vote under their ranks, as only they are fetched.
    std::vector<Neighbour> voters = found.sums_of(0);
    std::vector<std::size_t> numbers(k);
    for (std::size_t rank = 0; rank < k; ++rank) numbers[rank] = std::exchange(voters[rank].index, rank);
    const Dataset nearest = references_.select(numbers);
    std::vector<std::string> labels(nearest.labels().begin(), nearest.labels().end());
    labels.insert(labels.end(), references_.classes.begin(), references_.classes.end());
    const Classes classes = find_classes(labels);
    const std::vector<double> shares = vote_shares(voters, classes, vote_);

    const auto vote_json = [&](std::size_t i) {
        return Json::object({{"label", classes.names[i]}, {"share", shares[i]}});
    };
    const auto neighbour_json = [&](const Neighbour& voter) {
        const std::size_t rank = voter.index;
        return Json::object({{"index", numbers[rank]},
                             {"label", nearest.label(rank)},
                             {"distance", found.neighbours[rank].distance},
                             {"drawing", drawing_json(drawing_of(nearest, rank))}});
    };
    return Json::object({{"votes", Json::array(ranked_classes(shares), vote_json)},
                         {"neighbours", Json::array(voters, neighbour_json)},
                         {"drawing", drawing_json(drawing)}})
        .text();
}

Recogniser::Form Recogniser::form_of(const Gallery& references) {
    const Dataset sketches = references.select(references.sample);
    std::vector<double> lefts;
    std::vector<double> tops;
    std::vector<double> sides;
    for (std::size_t i = 0; i < sketches.size(); ++i) {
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
