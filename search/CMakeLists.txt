sketchwarp_module(search sketchwarp_kernels sketchwarp_elastic sketchwarp_simd sketchwarp_core fmt::fmt OpenMP::OpenMP_CXX)
# Its loops only keep books: the time is spent in vector/ and in the kernels.
sketchwarp_optimise(sketchwarp_search 2)
