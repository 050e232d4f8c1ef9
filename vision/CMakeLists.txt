sketchwarp_module(vision sketchwarp_kernels sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
