sketchwarp_module(kernels sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
