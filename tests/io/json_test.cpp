#include "io/json.hpp"

#include <array>
#include <cmath>

#include "tests/support/catch.hpp"

namespace sketchwarp {

TEST_CASE("JSON keeps the order of members, whole numbers whole, and any bytes as text") {
    const Json numbers = Json::array(std::array<Json, 5>{3, -2.0, 0.1, 1e300, HUGE_VAL});
    const Json text = std::string("\"\\\n\x01\xc3\xa9\xe9");
    CHECK(Json::object({{"z", numbers}, {"a", text}, {"none", Json::array({})}}).text() ==
          R"({"z":[3,-2,0.1,1e+300,null],"a":"\"\\\n\u0001é\\xE9","none":[]})");
}

}  // namespace sketchwarp
