cmake_minimum_required(VERSION 3.25)
project(sketchwarp VERSION 0.1.0 DESCRIPTION "Exact DTW search, Viola-Jones detection and their measures" LANGUAGES CXX)

option(SKETCHWARP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

foreach(folder core kernels search io vision metrics plots harness cli benchmarks examples python packaging)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(SKETCHWARP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
