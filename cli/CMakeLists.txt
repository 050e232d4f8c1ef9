# serve/module/ is left out: serve.cmake makes it a library of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp serve/*.cpp)
sketchwarp_list_sources(commands commands.inc)
add_executable(sketchwarp_cli ${sources})
sketchwarp_compile_settings(sketchwarp_cli)
sketchwarp_optimise(sketchwarp_cli 1)
set_target_properties(sketchwarp_cli PROPERTIES OUTPUT_NAME sketchwarp RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(sketchwarp_cli PRIVATE SKETCHWARP_VERSION="${PROJECT_VERSION}")
target_link_libraries(sketchwarp_cli PRIVATE sketchwarp_store sketchwarp_harness sketchwarp_plots sketchwarp_results
                      sketchwarp_sketches sketchwarp_cluster sketchwarp_search sketchwarp_vision sketchwarp_metrics
                      sketchwarp_io sketchwarp_kernels sketchwarp_core CLI11::CLI11 fmt::fmt simdjson::simdjson
                      OpenMP::OpenMP_CXX)
install(TARGETS sketchwarp_cli COMPONENT program)

include(serve.cmake)
include(mpi.cmake)
