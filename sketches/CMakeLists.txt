sketchwarp_module(sketches sketchwarp_core fmt::fmt)
