// JSON to be written. nlohmann's library stays behind this header, in one source, as it is slow to compile.
#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sketchwarp {

/// An immutable value.
class Json {
public:
    /// A whole number is written without a point, and an infinity or a NaN as null.
    Json(double number);
    Json(std::integral auto number) : Json(static_cast<double>(number)) {}
    /// Bytes that are not UTF-8 are spelled out, as by `well_formed`.
    Json(const std::string& text);

    static Json object(std::initializer_list<std::pair<std::string_view, Json>> members);
    static Json array(std::span<const Json> items);

    /// An array of what `convert` makes of each item.
    template <class Items, class Convert>
    static Json array(const Items& items, const Convert& convert) {
        std::vector<Json> converted;
        converted.reserve(std::size(items));
        for (const auto& item : items) converted.emplace_back(std::invoke(convert, item));
        return array(converted);
    }

    /// On one line.
    std::string text() const;

private:
    struct Value;

    explicit Json(Value value);

    std::shared_ptr<const Value> value_;
};

}  // namespace sketchwarp
