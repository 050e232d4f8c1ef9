sketchwarp_module(core fmt::fmt FastFloat::fast_float OpenMP::OpenMP_CXX)
