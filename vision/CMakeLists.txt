# GCC 12 warns of the undefined vector that its own AVX-512 intrinsics start from.
set_source_files_properties(vector/tiles.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")
sketchwarp_module(vision sketchwarp_kernels sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
