#include "elastic/overflow.hpp"

#include <fmt/core.h>

namespace sketchwarp {

Overflow::Overflow(std::string_view first, std::string_view second)
    : Error(fmt::format("the distance between {} and {} overflows a double; scale the data down", first, second)) {}

}  // namespace sketchwarp
