sketchwarp_module(search sketchwarp_kernels sketchwarp_elastic sketchwarp_simd sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
