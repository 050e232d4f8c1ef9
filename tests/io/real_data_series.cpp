#include "sketchwarp/read.hpp"
#include "tests/io/same_series.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp::testing {
namespace {

TEST_CASE("an archive's data set reads the same in each format that it is published in", "[.][data]") {
    const auto [one, other] = GENERATE(table<std::string, std::string>({
        {"ucr/GunPoint/GunPoint_TEST.tsv", "formats/GunPoint_TEST.ts"},
        {"ucr/Coffee/Coffee_TRAIN.tsv", "formats/Coffee_TRAIN.txt"},
        {"ucr/PickupGestureWiimoteZ/PickupGestureWiimoteZ_TRAIN.tsv", "formats/PickupGestureWiimoteZ_TRAIN.ts"},
        {"formats/BasicMotions_TRAIN.arff", "formats/BasicMotions_TRAIN.ts"},
    }));
    INFO(other);
    CHECK(same_series(read_dataset(real_data(one)), read_dataset(real_data(other))));
}

TEST_CASE("real files have their published sizes", "[.][data]") {
    const auto [path, series, dimensions, classes] =
        GENERATE(table<std::string, std::size_t, std::size_t, std::size_t>({
            {"course/trainingsetverylarge.txt", 10'000, 2, 10},
            {"quickdraw/monkey.ndjson", 1000, 2, 1},
            {"quickdraw/five_classes", 18'410, 2, 5},
            {"quickdraw/one_drawing.bin", 1, 2, 1},
            {"formats/JapaneseVowels_TRAIN.ts", 270, 12, 9},
            {"formats/UnitTestTimeStamps_TRAIN.ts", 4, 1, 2},
            {"formats/Coffee_TEST", 28, 1, 2},
        }));
    INFO(path);
    const Input input = read_input(real_data(path));
    CHECK(input.dataset.size() == series);
    CHECK(input.dataset.dimensions() == dimensions);
    CHECK(input.classes.size() == classes);
}

}  // namespace
}  // namespace sketchwarp::testing
