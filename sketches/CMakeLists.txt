sketchwarp_module(sketches sketchwarp_core fmt::fmt)
# Nothing reads the flags of floating-point exceptions, and minding them keeps the features' clamps out of vector code.
target_compile_options(sketchwarp_sketches PRIVATE -fno-trapping-math)
