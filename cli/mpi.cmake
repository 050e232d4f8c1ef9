option(SKETCHWARP_MPI "Also build sketchwarp-mpi, which shares a search among the ranks of an MPI job" OFF)
if(NOT SKETCHWARP_MPI)
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# The program's own objects, with other Ranks. It is a second program because starting MPI takes longer than most
# searches do.
set_property(SOURCE single_process.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(sketchwarp_mpi mpi/ranks.cpp "$<FILTER:$<TARGET_OBJECTS:sketchwarp_cli>,EXCLUDE,/single_process[.]cpp>")
sketchwarp_compile_settings(sketchwarp_mpi)
set_target_properties(sketchwarp_mpi PROPERTIES OUTPUT_NAME sketchwarp-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
get_target_property(libraries sketchwarp_cli LINK_LIBRARIES)
target_link_libraries(sketchwarp_mpi PRIVATE ${libraries} MPI::MPI_CXX)
install(TARGETS sketchwarp_mpi COMPONENT program)
