# sketchwarp::sketchwarp, the one target that other projects link. It is a shared library that keeps its dependencies to
# itself, so its users need none of their headers or CMake packages.
add_library(sketchwarp_library SHARED)
add_library(sketchwarp::sketchwarp ALIAS sketchwarp_library)
sketchwarp_compile_settings(sketchwarp_library)
target_include_directories(sketchwarp_library PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
foreach(module IN LISTS library_modules)
  # The objects bring all of a module's code, and its archive brings what that code links to.
  get_target_property(vector_objects sketchwarp_${module} SOURCES)
  list(FILTER vector_objects INCLUDE REGEX "TARGET_OBJECTS")
  target_sources(sketchwarp_library PRIVATE $<TARGET_OBJECTS:sketchwarp_${module}> ${vector_objects})
  target_link_libraries(sketchwarp_library PRIVATE sketchwarp_${module})
endforeach()
set_target_properties(sketchwarp_library PROPERTIES
  OUTPUT_NAME sketchwarp
  EXPORT_NAME sketchwarp
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(sketchwarp-config-version.cmake COMPATIBILITY SameMinorVersion)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sketchwarp)
install(TARGETS sketchwarp_library EXPORT sketchwarp-config LIBRARY COMPONENT library)
install(DIRECTORY include/sketchwarp TYPE INCLUDE COMPONENT library)
install(EXPORT sketchwarp-config NAMESPACE sketchwarp:: DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/sketchwarp-config-version.cmake DESTINATION ${package_folder} COMPONENT library)
