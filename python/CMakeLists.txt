execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB parts CONFIGURE_DEPENDS native/parts/*.cpp)
sketchwarp_list_sources(native/parts python_parts.inc)
nanobind_add_module(sketchwarp_python NB_SUPPRESS_WARNINGS NOMINSIZE native/module.cpp ${parts})
sketchwarp_compile_settings(sketchwarp_python)
target_compile_definitions(sketchwarp_python PRIVATE SKETCHWARP_VERSION="${PROJECT_VERSION}")
target_link_libraries(sketchwarp_python PRIVATE sketchwarp_store sketchwarp_harness sketchwarp_results sketchwarp_cluster
                      sketchwarp_search sketchwarp_vision sketchwarp_metrics sketchwarp_io sketchwarp_sketches
                      sketchwarp_kernels sketchwarp_core fmt::fmt)
if(SKBUILD)
  install(TARGETS sketchwarp_python LIBRARY DESTINATION sketchwarp COMPONENT python)
endif()

# With this folder of the build on PYTHONPATH, the package works without being installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/sketchwarp)
set_target_properties(sketchwarp_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sketchwarp sketchwarp/*.py*)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sketchwarp/${file} ${package}/${file} SYMBOLIC)
endforeach()
