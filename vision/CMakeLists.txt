sketchwarp_module(vision sketchwarp_simd sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
