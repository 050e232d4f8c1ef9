#pragma once

#include <string>

#include "cli/command.hpp"
#include "core/text.hpp"
#include "sketchwarp/cascade.hpp"

namespace sketchwarp::cli {

/// Declares an option that takes "24x32", or "24" for a square.
inline void declare_size(Arguments& arguments, const std::string& names, Size& target, const std::string& help) {
    const auto read = [&target](const std::string& text) {
        const auto side = [](const std::string& digits) { return static_cast<int>(count_argument(digits, 1 << 28)); };
        const std::size_t cross = lower_case(text).find('x');
        target = {side(text.substr(0, cross)), side(cross == std::string::npos ? text : text.substr(cross + 1))};
    };
    arguments.add(names, read, help).shown_as("WxH");
}

}  // namespace sketchwarp::cli
