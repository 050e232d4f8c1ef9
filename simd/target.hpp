// The instruction set of the current compilation, for sources in a vector/ folder.
//
// Such a source is compiled several times, with other flags each time. The linker keeps only one copy of an inline
// function that several objects share. If it kept the AVX copy of std::vector::size, say, the whole program would crash
// on an older CPU. So the source keeps its code in namespace sketchwarp::SKETCHWARP_ISA, where no name is shared, and
// uses no container and no Eigen. tests/cli/test_objects.py checks the objects for shared functions.
#pragma once

// g++ 12 takes the deliberately undefined operands in its own AVX-512 intrinsics for mistakes.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "simd/dispatch.hpp"

namespace sketchwarp {

constexpr Isa compiled_isa = Isa::SKETCHWARP_ISA;

namespace SKETCHWARP_ISA {

#if defined(__AVX512BW__)
using Arch = xsimd::avx512bw;
#elif defined(__AVX2__)
using Arch = xsimd::avx2;
#elif defined(__SSE4_2__)
using Arch = xsimd::sse4_2;
#else
using Arch = xsimd::neon64;
#endif

/// The others have 16.
constexpr bool has_32_registers = compiled_isa == Isa::avx512 || compiled_isa == Isa::neon;

template <class T>
using Vector = xsimd::batch<T, Arch>;

}  // namespace SKETCHWARP_ISA
}  // namespace sketchwarp
