sketchwarp_module(core fmt::fmt FastFloat::fast_float utf8proc::utf8proc OpenMP::OpenMP_CXX)
