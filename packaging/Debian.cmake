# `cpack` makes one .deb of the program, the library and its headers.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The sketchwarp authors")
set(CPACK_PACKAGE_DESCRIPTION "A program that searches, classifies and detects, and turns experiments into reports,
with its C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_COMPONENTS_ALL program library manual)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the libraries, which dpkg-shlibdeps finds: what draws the figures, and the default cascade.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-qt | gnuplot-x11, fonts-dejavu-core, opencv-data")

install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT manual)
install(DIRECTORY docs examples experiments TYPE DOC COMPONENT manual)

include(CPack)
