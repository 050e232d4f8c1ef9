#include "sketchwarp/labels.hpp"

#include "tests/support/catch.hpp"

namespace sketchwarp {
namespace {

TEST_CASE("a label loses what a program added, and keeps what a person may have meant") {
    for (const char* one : {"1", " 1 ", "+1", "1.0", "1.00", "1.0000000e+00"}) CHECK(canonical_label(one) == "1");
    CHECK(canonical_label("-0.0") == "0");
    CHECK(canonical_label("5.0000000e-01") == "0.5");
    CHECK(canonical_label("e\u0301") == "\u00e9");
    for (const char* kept : {"1.1", "1.10", "007", "3E2", "Cat", "a_b", "x\u00b2", "caf\xe9", "12345678901234567891"})
        CHECK(canonical_label(kept) == kept);
}

TEST_CASE("labels of two inputs are matched, unless either tells them apart") {
    const auto match = [](std::set<std::string> first, std::set<std::string> second) {
        return match_labels({std::move(first)}, {std::move(second)}).second;
    };
    CHECK(match({"sit down", "\u00e9t\u00e9"}, {"Sit_Down", "\u00c9T\u00c9"}) ==
          Renaming{{"Sit_Down", "sit down"}, {"\u00c9T\u00c9", "\u00e9t\u00e9"}});
    CHECK(match({"cat", "Cat"}, {"CAT"}).empty());
    CHECK(match({"cat"}, {"Cat", "CAT"}).empty());
    CHECK(match({"a", "1.1", "7"}, {"A", "1.10", "007"}).empty());
}

TEST_CASE("only the course's numbers stand for names") {
    CHECK(match_labels({{"0"}}, {{"tree"}}).is_impossible);
    const LabelMatch match = match_labels({{"7"}, true}, {{"the_eiffel_tower"}});
    CHECK_FALSE(match.is_impossible);
    CHECK(renamed("7", match.first) == "The Eiffel Tower");
    CHECK(renamed("the_eiffel_tower", match.second) == "The Eiffel Tower");
}

}  // namespace
}  // namespace sketchwarp
