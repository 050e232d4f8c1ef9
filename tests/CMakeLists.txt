find_package(Catch2 REQUIRED)
find_program(SKETCHWARP_PYTEST NAMES pytest-3 pytest REQUIRED)

add_library(test_support OBJECT support/main.cpp)
sketchwarp_compile_settings(test_support)
target_link_libraries(test_support PUBLIC Catch2::Catch2 fmt::fmt OpenMP::OpenMP_CXX)

# One program a module. Cases tagged [.][data] live in real_data*.cpp and run apart, so that a skip shows.
set(modules store harness plots results io cluster search vision metrics sketches kernels core)
list(TRANSFORM modules PREPEND sketchwarp_ OUTPUT_VARIABLE libraries)
foreach(module IN LISTS modules)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${module}_tests ${sources})
  sketchwarp_compile_settings(${module}_tests)
  sketchwarp_optimise(${module}_tests 1)
  target_compile_definitions(${module}_tests PRIVATE SKETCHWARP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${module}_tests PRIVATE test_support ${libraries})
  add_test(NAME ${module} COMMAND ${module}_tests)
  if(sources MATCHES "/real_data[^/]*\\.cpp")
    add_test(NAME ${module}-real-data COMMAND ${module}_tests "[data]")
    set_tests_properties(${module}-real-data PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

add_test(NAME cli COMMAND ${SKETCHWARP_PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(cli PROPERTIES ENVIRONMENT SKETCHWARP_PROGRAM=$<TARGET_FILE:sketchwarp_cli>)

# Installs into a folder of its own, and builds examples/consumer against that alone.
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" flags)
add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR})
set_tests_properties(installed PROPERTIES ENVIRONMENT
                     "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${${flags}};CMAKE_GENERATOR=${CMAKE_GENERATOR}")

if(SKETCHWARP_PYTHON)
  add_test(NAME python COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider
                               ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SKETCHWARP_PROGRAM=$<TARGET_FILE:sketchwarp_cli>")
endif()
