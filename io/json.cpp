#include "io/json.hpp"

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "io/json_string.hpp"

namespace sketchwarp {

struct Json::Value {
    nlohmann::ordered_json json;
};

Json::Json(Value value) : value_(std::make_shared<Value>(std::move(value))) {}

Json::Json(double number)
    : Json(number == std::floor(number) && std::abs(number) < 0x1p63 ? Value{static_cast<std::int64_t>(number)}
                                                                     : Value{number}) {}

Json::Json(const std::string& text) : Json(Value{is_utf8(text) ? text : well_formed(text)}) {}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> members) {
    Value object{nlohmann::ordered_json::object()};
    for (const auto& [name, member] : members) object.json[std::string(name)] = member.value_->json;
    return Json(std::move(object));
}

Json Json::array(std::span<const Json> items) {
    Value array{nlohmann::ordered_json::array()};
    for (const Json& item : items) array.json.push_back(item.value_->json);
    return Json(std::move(array));
}

std::string Json::text() const { return value_->json.dump(); }

}  // namespace sketchwarp
