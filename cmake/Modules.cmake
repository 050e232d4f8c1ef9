# Gives a target the project's language level, warnings and private include root.
function(sketchwarp_compile_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${sketchwarp_SOURCE_DIR}/include>
                                       PRIVATE ${sketchwarp_SOURCE_DIR} ${sketchwarp_BINARY_DIR}/generated)
  # A fused multiply-add rounds differently, and results must not depend on the instruction set.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno
                                           -fno-semantic-interposition)
  # Keeps fmt::format in <fmt/core.h> from fmt 12.2 on. With Debian's fmt that header is much the quicker to compile.
  target_compile_definitions(${target} PRIVATE $<$<VERSION_GREATER_EQUAL:${fmt_VERSION},12>:FMT_DEPRECATED_HEAVY_CORE>)
endfunction()

# For code in which little time is spent, a lower level takes up to two fifths off the time to compile it.
function(sketchwarp_optimise target level)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SKETCHWARP_ISAS sse4_2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(SKETCHWARP_ISAS neon)
endif()
# simd/isa.cpp asks the CPU for the same features.
set(SKETCHWARP_FLAGS_sse4_2 -msse4.2 -mpopcnt)
set(SKETCHWARP_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2)
set(SKETCHWARP_FLAGS_avx512 ${SKETCHWARP_FLAGS_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)

# Makes the library sketchwarp_<name> from every source below the current folder, linked to the remaining arguments.
# Sources in vector/ are compiled once for each instruction set: see simd/dispatch.hpp.
function(sketchwarp_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB vector_sources CONFIGURE_DEPENDS vector/*.cpp)
  list(REMOVE_ITEM sources ${vector_sources})
  add_library(sketchwarp_${name} STATIC ${sources})
  sketchwarp_compile_settings(sketchwarp_${name})
  target_link_libraries(sketchwarp_${name} PRIVATE ${ARGN})
  if(NOT vector_sources)
    return()
  endif()
  foreach(isa IN LISTS SKETCHWARP_ISAS)
    set(objects sketchwarp_${name}_${isa})
    add_library(${objects} OBJECT ${vector_sources})
    sketchwarp_compile_settings(${objects})
    target_compile_definitions(${objects} PRIVATE SKETCHWARP_ISA=${isa})
    # Always optimised: a shared inline function left out of line could be linked in its AVX form.
    target_compile_options(${objects} PRIVATE ${SKETCHWARP_FLAGS_${isa}} $<$<NOT:$<CONFIG:Release>>:-O1>)
    if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
      # These checks take the unrolled loops from 25 s of compiling to minutes.
      target_compile_options(${objects} PRIVATE -fno-sanitize-address-use-after-scope
                                                -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
    endif()
    target_link_libraries(${objects} PRIVATE xsimd)
    target_sources(sketchwarp_${name} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# Writes generated/<output>, with a line ENTRY(<stem>) for each source in <folder>.
function(sketchwarp_list_sources folder output)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(TRANSFORM sources REPLACE "^.*/([^/]*)\\.cpp$" "ENTRY(\\1)\n")
  list(JOIN sources "" entries)
  file(CONFIGURE OUTPUT ${sketchwarp_BINARY_DIR}/generated/${output} CONTENT "${entries}")
endfunction()
