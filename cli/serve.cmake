# The drawing page goes into the program as one string.
set(page ${CMAKE_CURRENT_LIST_DIR}/serve/page.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} html)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/page.inc CONTENT "R\"html(@html@)html\"\n" @ONLY)

# cpp-httplib brings OpenSSL, which takes the start of the program from 2.4 to 4.2 ms (AMD EPYC, with the spawn). A script
# that runs a command for each pair would pay that every time, so only `serve` loads this module.
add_library(sketchwarp_http MODULE ${CMAKE_CURRENT_LIST_DIR}/serve/module/listen.cpp)
sketchwarp_compile_settings(sketchwarp_http)
target_link_libraries(sketchwarp_http PRIVATE httplib::httplib)
set_target_properties(sketchwarp_http PROPERTIES PREFIX "" OUTPUT_NAME sketchwarp-http
                                                 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(sketchwarp_cli sketchwarp_http)
target_link_libraries(sketchwarp_cli PRIVATE ${CMAKE_DL_LIBS})

file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/sketchwarp)
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/serve/http.cpp PROPERTY COMPILE_DEFINITIONS
             SKETCHWARP_MODULE_FOLDER="${module_folder}")
install(TARGETS sketchwarp_http LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/sketchwarp COMPONENT program)
