add_executable(wavefront main.cpp wavefront.cpp)
sketchwarp_compile_settings(wavefront)
target_link_libraries(wavefront PRIVATE sketchwarp_harness)

# The run itself fails if a neighbour differs from the oracle's, and then prints no fit.
add_test(NAME example-kernel-clean COMMAND ${CMAKE_COMMAND} -E rm -rf results)
add_test(NAME example-kernel COMMAND wavefront ${CMAKE_CURRENT_SOURCE_DIR}/wavefront.toml results)
set_tests_properties(example-kernel-clean PROPERTIES FIXTURES_SETUP example-kernel-folder)
set_tests_properties(example-kernel PROPERTIES FIXTURES_REQUIRED example-kernel-folder
                                               PASS_REGULAR_EXPRESSION "wavefront: cells grow as m\\^1, agrees")
