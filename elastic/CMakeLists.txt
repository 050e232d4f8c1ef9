sketchwarp_module(elastic sketchwarp_simd sketchwarp_core fmt::fmt)

# For rules.hpp: a line that includes each header of rules/.
file(GLOB rules CONFIGURE_DEPENDS RELATIVE ${sketchwarp_SOURCE_DIR} rules/*.hpp)
list(TRANSFORM rules REPLACE "^.+$" "#include \"\\0\"\n")
list(JOIN rules "" lines)
file(CONFIGURE OUTPUT ${sketchwarp_BINARY_DIR}/generated/rules.inc CONTENT "${lines}")
