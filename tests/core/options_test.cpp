#include "sketchwarp/options.hpp"

#include "sketchwarp/error.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp {

TEST_CASE("a percentage is rounded up in exact arithmetic") {
    CHECK(Window::parse("29%").radius(100, 100) == 29);
    CHECK(Window::parse("7%").radius(100, 100) == 7);
    CHECK(Window::parse("7%").radius(3, 101) == 8);
    CHECK(Window::parse("0.1%").radius(1000, 10) == 1);
    CHECK(Window::parse("0%").radius(50, 50) == 0);
}

TEST_CASE("a window reads back from its text") {
    const std::string text = GENERATE("none", "0", "42", "0%", "10%", "7.5%", "100%");
    CHECK(Window::parse(text).text() == text);
}

TEST_CASE("a bad window is a usage error") {
    CHECK_THROWS_AS(Window::parse(GENERATE("", "%", ".%", "-1", "1.5", "101%", "1e1%", "0.0000001%")), UsageError);
}

TEST_CASE("an unknown name gets the nearest valid one") {
    CHECK(parse_cost("Mean-Abs") == Cost::mean_abs);
    CHECK_THROWS_WITH(parse_cost("square"), ContainsSubstring("the nearest is 'squared'"));
}

}  // namespace sketchwarp
