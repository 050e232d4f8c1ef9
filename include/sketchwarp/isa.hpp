#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace sketchwarp {

/// An instruction set that the vector code is compiled for, or `scalar` for none.
enum class Isa { scalar, sse4_2, avx2, avx512, neon };

/// One of scalar, sse4.2, avx2, avx512 and neon.
std::string_view name_of(Isa isa);

/// Throws UsageError for an unknown name.
Isa parse_isa(std::string_view name);

/// What this CPU can run, from `scalar` to the widest.
const std::vector<Isa>& supported_isas();

/// The one asked for, or else the widest. Throws UsageError if this CPU cannot run it.
Isa choose_isa(std::optional<Isa> requested);

}  // namespace sketchwarp
