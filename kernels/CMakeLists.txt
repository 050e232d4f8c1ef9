sketchwarp_module(kernels sketchwarp_elastic sketchwarp_simd sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
