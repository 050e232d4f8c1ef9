sketchwarp_module(simd sketchwarp_core fmt::fmt)
