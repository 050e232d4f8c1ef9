#include <algorithm>
#include <cmath>

#include "sketches/strokes.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/generate.hpp"
#include "sketchwarp/vote.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp {
namespace {

using Values = std::vector<double>;

Values features_of(std::string_view steps, const Dataset& data) {
    const Dataset result = Features::parse(steps).apply(data);
    return {result.values().begin(), result.values().end()};
}

Values of_series(std::string_view steps, const Values& values, std::size_t dimensions = 1) {
    Dataset data(dimensions);
    data.add(values);
    return features_of(steps, data);
}

Values of_drawing(std::string_view steps, const Drawing& drawing) {
    Dataset data(2, Dataset::Kind::sketches);
    add_drawing(data, drawing);
    return features_of(steps, data);
}

void check_close(const Values& actual, const Values& expected, double margin = 1e-6) {
    REQUIRE(actual.size() == expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) REQUIRE(actual[i] == Approx(expected[i]).margin(margin));
}

}  // namespace

TEST_CASE("a tied vote goes to the lowest label, by value where labels are numbers") {
    const std::vector<Neighbour> neighbours{{1, 0}, {2, 1}};
    const auto elected = [&](const std::vector<std::string>& labels) {
        const Classes classes = find_classes(labels);
        return classes.names[winner(neighbours, classes)];
    };
    CHECK(elected({"10", "9"}) == "9");
    CHECK(elected({"b10", "b9"}) == "b10");
    CHECK(elected({"cloud", "zigzag"}) == "zigzag");
    CHECK(ranked_classes(Values{0.25, 0, 0.5, 0.25}) == std::vector<std::size_t>{2, 0, 3});
}

TEST_CASE("a weighted vote counts the inverse of each distance") {
    const Classes classes = find_classes(std::vector<std::string>{"a", "b", "b"});
    const auto shares = [&](const std::vector<Neighbour>& near) { return vote_shares(near, classes, Vote::weighted); };
    check_close(shares({{1, 0}, {4, 1}, {4, 2}}), {2.0 / 3, 1.0 / 3});
    CHECK(shares({{0, 0}, {1e-300, 1}, {1, 2}}) == Values{1, 0});
    CHECK(vote_shares({{{1, 0}, {infinity, 1}, {infinity, 2}}}, classes) == Values{1, 0});
    CHECK_THROWS_WITH(shares({{infinity, 0}}), ContainsSubstring("no path to any reference"));
    CHECK_THROWS_WITH(shares({{-1, 0}, {1, 1}}), ContainsSubstring("0 or more"));
}

TEST_CASE("znorm treats each channel on its own, at any magnitude") {
    const double edge = std::sqrt(1.5);
    check_close(of_series("znorm", {1, 0.1, 2, 0.1, 3, 0.1}, 2), {-edge, 0, 0, 0, edge, 0});
    check_close(of_series("znorm", {-1.7e308, 0, 1.7e308}), {-edge, 0, edge});
    check_close(of_series("znorm", {1e-300, 2e-300, 3e-300}), {-edge, 0, edge});
    CHECK(of_series("znorm", {5}) == Values{0});
}

TEST_CASE("derivative keeps the length, and quantise the range") {
    CHECK(of_series("derivative", {0, 1, 4, 9, 16}) == Values{1.5, 1.5, 3.5, 5.5, 5.5});
    CHECK(of_series("derivative", {3, 5}) == Values{2, 2});
    CHECK(of_series("derivative", {3}) == Values{0});
    CHECK(of_series("quantise:10", {-1e300, -0.26, 0.04, 0.26, 1e300}) == Values{-127, -3, 0, 3, 127});
}

TEST_CASE("normalise weighs the ink, not the points, and evens out the aspect") {
    const double end = std::sqrt(6.0);  // A line of half-length h has variance h^2 / 3, shared between two axes.
    check_close(of_drawing("normalise:0", {{{0, 5}, {1, 5}, {10, 5}}}), {-end, 0, -0.8 * end, 0, end, 0});
    const double corner = std::sqrt(3.0);
    check_close(of_drawing("normalise:1", {{{0, 0}, {40, 10}}}), {-corner, -corner, corner, corner});
}

TEST_CASE("channels describe equal pieces of the path") {
    const Drawing drawing{{{0, 0}, {4, 0}}, {{4, 2}, {4, 0}}};
    check_close(of_drawing("resample:4", drawing), {1, 0, 3, 0, 4, 1, 4, 1});
    check_close(of_drawing("resample:2+pen+direction", drawing), {2, 0, 0, 1, 0, 4, 2, 0.5, 0, 0});
    check_close(of_drawing("resample:2+orientation:2", drawing), {2, 0, 2, 0, 4, 2, -1, 0});
    check_close(of_drawing("pen:3", drawing), {0, 0, 0, 4, 0, 0, 4, 2, 3, 4, 0, 0});
}

TEST_CASE("strokes can be put in a standard order and direction") {
    CHECK(of_drawing("sort-strokes+orient-strokes", {{{9, 5}, {0, 5}}, {{0, 0}, {2, 0}, {2, 2}, {0, 0}}}) ==
          Values{0, 0, 2, 2, 2, 0, 0, 0, 0, 5, 9, 5});
}

TEST_CASE("scan finds ink where it is, with its orientation") {
    // Two rows of x, y and two columns of (level, falling, upright, rising): a level line on top, an upright one right.
    const Values scan = of_drawing("normalise+resample:2+scan:1:2", {{{0, 0}, {9, 0}, {9, 9}}});
    const auto ink = [&](int row, int column, int orientation) {
        return scan.at(row * 10 + 2 + column * 4 + orientation);
    };
    CHECK(ink(0, 0, 0) > ink(1, 0, 0));
    CHECK(ink(1, 1, 2) > ink(1, 0, 2));
    CHECK(ink(0, 0, 1) + ink(0, 1, 3) == Approx(0).margin(1e-6));
}

TEST_CASE("sketch features ignore place and size, and their scan ignores stroke order and direction") {
    const Dataset sketches = generate_sketches(40, 3);
    for (std::size_t i = 0; i < sketches.size(); ++i) {
        const Drawing drawing = drawing_of(sketches, i);
        Drawing moved = drawing;
        for (Stroke& stroke : moved) {
            for (Position& point : stroke) point = point * 0x1p600 + Position{0x1p610, -0x1p605};
        }
        REQUIRE(of_drawing("sketch", moved) == of_drawing("sketch", drawing));

        Drawing backwards(drawing.rbegin(), drawing.rend());
        for (Stroke& stroke : backwards) std::ranges::reverse(stroke);
        const auto scan_of = [](const Drawing& strokes) {
            Values values = of_drawing("normalise+scan:1:1", strokes);
            for (std::size_t at = 0; at < values.size(); at += 6) values[at] = values[at + 1] = 0;
            return values;
        };
        check_close(scan_of(backwards), scan_of(drawing), 1e-3);
    }
}

TEST_CASE("every drawing has sketch features that fit narrow lanes") {
    const std::vector<Drawing> drawings{{{{3, 3}}},
                                        {{{3, 3}, {3, 3}}},
                                        {{{0, 0}}, {{9, 9}}},
                                        {{{0, 0}, {0, 9}}},
                                        {{{0, 0}, {1e-9, 0}}, {{1e9, 1e9}}},
                                        {{{-1.7e308, 0}, {1.7e308, 1e-308}}}};
    for (const Drawing& drawing : drawings) {
        const Values values = of_drawing("sketch", drawing);
        CHECK(values.size() == of_drawing("sketch", drawings[0]).size());
        CHECK(std::ranges::all_of(values,
                                  [](double value) { return std::abs(value) <= 127 && value == std::floor(value); }));
    }
}

TEST_CASE("features settle the default cost") {
    Dataset pairs(2);
    pairs.add(Values{0, 0, 1, 2}, "kept");
    CHECK(default_cost(Features::parse("znorm").apply(pairs)) == Cost::squared);
    CHECK(default_cost(Features::parse(" Sketch ").apply(pairs)) == Cost::mean_abs);
    CHECK(Features::parse("raw, znorm").apply(pairs).label(0) == "kept");
}

TEST_CASE("features that make no sense are refused with the cause") {
    const auto refusal = [](std::string_view steps, const std::string& cause) {
        CHECK_THROWS_WITH(of_drawing(steps, {{{0, 0}, {1, 1}}}), ContainsSubstring(cause));
    };
    refusal("", "no features");
    refusal("sketh", "sketch");
    refusal("resample:2.5", "whole number from 1 to 10000");
    refusal("pen:nan", "weight of pen");
    refusal("znorm:3", "no use for ':3'");
    refusal("sketch:3", "no use for ':3'");
    refusal("scan", "needs normalise");
    refusal("pen+resample", "must come before");
    CHECK_THROWS_WITH(of_series("sketch", {1, 2}), ContainsSubstring("have 1 dimension"));
    CHECK_THROWS_AS(of_drawing("resample", {{{-1.7e308, 0}, {1.7e308, 0}}}), Error);
}

}  // namespace sketchwarp
