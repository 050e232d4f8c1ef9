# Finds every dependency before it complains, so that one message names all that are missing.
set(sketchwarp_missing "")

# sketchwarp_need(<Debian package> <arguments of find_package>...)
macro(sketchwarp_need debian_package name)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    list(APPEND sketchwarp_missing ${debian_package})
  endif()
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
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h)
find_library(EXIF_LIBRARY exif)
if(EXIF_INCLUDE_DIR AND EXIF_LIBRARY)
  add_library(exif::exif UNKNOWN IMPORTED)
  set_target_properties(exif::exif PROPERTIES IMPORTED_LOCATION ${EXIF_LIBRARY}
                                              INTERFACE_INCLUDE_DIRECTORIES ${EXIF_INCLUDE_DIR})
else()
  list(APPEND sketchwarp_missing libexif-dev)
endif()

if(SKETCHWARP_PROGRAM)
  sketchwarp_need(libbenchmark-dev benchmark)
  sketchwarp_need(libboost-dev Boost CONFIG)
  sketchwarp_need(libcli11-dev CLI11)
  sketchwarp_need(libtomlplusplus-dev tomlplusplus)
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
