sketchwarp_list_sources(kinds kinds.inc)
sketchwarp_module(harness sketchwarp_plots sketchwarp_results sketchwarp_sketches sketchwarp_cluster sketchwarp_search
                  sketchwarp_vision sketchwarp_metrics sketchwarp_io sketchwarp_kernels sketchwarp_core fmt::fmt
                  benchmark::benchmark tomlplusplus::tomlplusplus ZLIB::ZLIB ${CMAKE_DL_LIBS})
sketchwarp_optimise(sketchwarp_harness 2)

# What the program carries of its source tree is looked up at each build, and compiled only when it has changed.
set(embedded ${PROJECT_BINARY_DIR}/generated/embedded.inc)
add_custom_target(sketchwarp_embed BYPRODUCTS ${embedded} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${embedded} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_dependencies(sketchwarp_harness sketchwarp_embed)
