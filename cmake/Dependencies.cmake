# Finds every dependency before it complains, so that one message names all that are missing.
set(sketchwarp_missing "")

# sketchwarp_need(<Debian package> <arguments of find_package>...)
macro(sketchwarp_need debian_package name)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    list(APPEND sketchwarp_missing ${debian_package})
  endif()
endmacro()

# The same for a library that has no CMake package. Its target is <library>::<library>.
macro(sketchwarp_need_plain debian_package library header)
  find_path(${library}_INCLUDE_DIR ${header})
  find_library(${library}_LIBRARY ${library})
  if(NOT ${library}_INCLUDE_DIR OR NOT ${library}_LIBRARY)
    list(APPEND sketchwarp_missing ${debian_package})
  endif()
  add_library(${library}::${library} UNKNOWN IMPORTED)
  set_target_properties(${library}::${library} PROPERTIES IMPORTED_LOCATION ${${library}_LIBRARY}
                                                          INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endmacro()

sketchwarp_need(libomp-dev OpenMP COMPONENTS CXX)
sketchwarp_need(libxsimd-dev xsimd) # With a version it would demand the same major.
sketchwarp_need(libeigen3-dev Eigen3 NO_MODULE)
sketchwarp_need(libfmt-dev fmt)
sketchwarp_need(libfast-float-dev FastFloat)
sketchwarp_need(libsimdjson-dev simdjson)
sketchwarp_need(libpugixml-dev pugixml)
sketchwarp_need(zlib1g-dev ZLIB)
sketchwarp_need(libpng-dev PNG)
sketchwarp_need(libjpeg-dev JPEG)
sketchwarp_need(nlohmann-json3-dev nlohmann_json)
sketchwarp_need_plain(libexif-dev exif libexif/exif-data.h)
sketchwarp_need_plain(libutf8proc-dev utf8proc utf8proc.h)

if(SKETCHWARP_PROGRAM OR SKETCHWARP_PYTHON)
  sketchwarp_need(libbenchmark-dev benchmark)
  sketchwarp_need(libboost-dev Boost CONFIG)
  sketchwarp_need(libtomlplusplus-dev tomlplusplus)
endif()

if(SKETCHWARP_PROGRAM)
  sketchwarp_need(libcli11-dev CLI11)
  sketchwarp_need(pkg-config PkgConfig)
  # Debian describes cpp-httplib to pkg-config, and its own installer describes it to CMake.
  if(PkgConfig_FOUND)
    pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET cpp-httplib)
  endif()
  if(TARGET PkgConfig::cpp_httplib)
    add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
  else()
    sketchwarp_need(libcpp-httplib-dev httplib)
  endif()
endif()

if(SKETCHWARP_PYTHON)
  sketchwarp_need(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module)
endif()

if(sketchwarp_missing)
  list(JOIN sketchwarp_missing " " sketchwarp_missing)
  message(FATAL_ERROR "sketchwarp needs system packages that are missing. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${sketchwarp_missing}\n"
                      "Without root, or on another system, make the conda environment in environment.yml.")
endif()
