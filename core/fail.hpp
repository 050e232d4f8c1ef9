#pragma once

#include <fmt/core.h>

#include <utility>

#include "sketchwarp/error.hpp"

namespace sketchwarp {

/// Throws an Error, or the given kind of Error, with a formatted message.
template <class Kind = Error, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw Kind(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace sketchwarp
