cmake_minimum_required(VERSION 3.25)
project(sketchwarp VERSION 0.1.0 DESCRIPTION "Exact DTW search, Viola-Jones detection and their measures" LANGUAGES CXX)

include(CMakeDependentOption)
option(SKETCHWARP_PROGRAM "Build the program and its harness, as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(SKETCHWARP_PYTHON "Build the Python module, which includes the harness" OFF)
cmake_dependent_option(SKETCHWARP_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL} SKETCHWARP_PROGRAM OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Each module is compiled as one source, which takes half the time. So file-local names must be unique within a module.
option(CMAKE_UNITY_BUILD "Compile each module as one source" ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(SKBUILD)
  # pip unpacks a wheel's data folder over the environment's prefix, so the program needs no Python launcher.
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_DATA_DIR}/bin)
  set(CMAKE_INSTALL_LIBDIR ${SKBUILD_DATA_DIR}/lib)
endif()
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

set(library_modules core sketches simd elastic kernels search vision metrics cluster io store)
foreach(module IN LISTS library_modules)
  add_subdirectory(${module})
endforeach()
include(cmake/Library.cmake)

if(SKETCHWARP_PROGRAM OR SKETCHWARP_PYTHON)
  add_subdirectory(results)
  add_subdirectory(plots)
  add_subdirectory(harness)
endif()

if(SKETCHWARP_PROGRAM)
  add_subdirectory(cli)
endif()

if(SKETCHWARP_PYTHON)
  add_subdirectory(python)
endif()

if(SKETCHWARP_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(packaging/Debian.cmake)
endif()
