#include "sketchwarp/isa.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace sketchwarp {
namespace {

constexpr std::array<std::string_view, 5> isa_names{"scalar", "sse4.2", "avx2", "avx512", "neon"};

/// Asks for the features that cmake/Modules.cmake compiles with. xsimd 8.1's own detection misreads some CPUs.
std::vector<Isa> detect_isas() {
    std::vector<Isa> found{Isa::scalar};
#if defined(__x86_64__)
#define HAS __builtin_cpu_supports
    if (!(HAS("sse4.2") && HAS("popcnt"))) return found;
    found.push_back(Isa::sse4_2);
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2"))) return found;
    found.push_back(Isa::avx2);
    if (!(HAS("avx512f") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512bw") && HAS("avx512vl"))) return found;
    found.push_back(Isa::avx512);
#undef HAS
#elif defined(__aarch64__)
    found.push_back(Isa::neon);
#endif
    return found;
}

}  // namespace

std::string_view name_of(Isa isa) { return isa_names[static_cast<std::size_t>(isa)]; }

Isa parse_isa(std::string_view name) { return static_cast<Isa>(find_name("instruction set", name, isa_names)); }

const std::vector<Isa>& supported_isas() {
    static const std::vector<Isa> supported = detect_isas();
    return supported;
}

Isa choose_isa(std::optional<Isa> requested) {
    const std::vector<Isa>& supported = supported_isas();
    if (!requested) return supported.back();
    if (std::ranges::find(supported, *requested) == supported.end()) {
        fail<UsageError>("this CPU cannot run {}; its widest instruction set is {}", name_of(*requested),
                         name_of(supported.back()));
    }
    return *requested;
}

}  // namespace sketchwarp
