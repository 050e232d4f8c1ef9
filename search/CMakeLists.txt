sketchwarp_module(search sketchwarp_kernels sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
