#include <algorithm>

#include "sketches/strokes.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/generate.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp {

TEST_CASE("a seed fixes the sketches, whatever the count") {
    const Dataset few = generate_sketches(20, 7);
    const Dataset many = generate_sketches(50, 7);
    CHECK(std::ranges::equal(few.values(), many.values().first(few.values().size())));
    CHECK_FALSE(std::ranges::equal(few.values(), generate_sketches(20, 8).values()));
    CHECK(generate_sketches(200, 1).points() == 7217);  // With every compiler.
    CHECK_THROWS_AS(generate_sketches(max_generated_sketches + 1, 1), UsageError);
}

TEST_CASE("generated sketches have the form and the lengths of real ones") {
    const Dataset sketches = generate_sketches(1000, 1);
    for (std::size_t i = 0; i < sketches.size(); ++i) {
        const Drawing drawing = drawing_of(sketches, i);
        const Box box = bounds_of(drawing);
        REQUIRE(sketches.label(i) == std::to_string(i % 10));
        REQUIRE(rounded(drawing) == drawing);
        REQUIRE(std::min(box.x, box.y) >= 0);
        REQUIRE(std::max(box.x + box.width, box.y + box.height) <= 255);
        REQUIRE(std::max(box.width, box.height) >= 250);
    }
    CHECK(sketches.points() / 1000.0 == Approx(37).margin(4));
}

TEST_CASE("simplifying keeps the corners and the ends, and drops the rest") {
    const Drawing drawing{{{10, 10}, {15, 10.1}, {20, 10}, {20, 12}, {20, 15}}, {{12, 12}}};
    CHECK(simplified(drawing, 100, 2) == Drawing{{{0, 0}, {100, 0}, {100, 50}}, {{20, 20}}});
    CHECK(simplified(drawing, 100, 0.5)[0].size() == 4);
    CHECK(simplified({{{3, 4}}}, 255, 2) == Drawing{{{0, 0}}});
}

TEST_CASE("simplifying keeps the turn of a stroke that doubles back on itself") {
    CHECK(simplified({{{0, 0}, {4, 0}, {8, 0}, {2, 0}}}, 8, 1) == Drawing{{{0, 0}, {8, 0}, {2, 0}}});
    CHECK(simplified({{{0, 0}, {8, 0}, {0, 0}}}, 8, 1) == Drawing{{{0, 0}, {8, 0}, {0, 0}}});
}

}  // namespace sketchwarp
