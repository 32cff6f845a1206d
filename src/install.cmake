# What `cmake --install` and CPack deliver. Every file finds the others by relative paths, so an
# archive can be unpacked anywhere.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(DIRECTORY include/xlawire TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(FILES src/gdb/xlawire_printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/xlawire)
install(DIRECTORY docs TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
if(XLAWIRE_BUILD_TOOL)
  install(TARGETS xlawire_tool)
endif()

set(cmake_folder ${CMAKE_INSTALL_DATADIR}/cmake/xlawire)
install(TARGETS xlawire EXPORT xlawire INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT xlawire FILE xlawireConfig.cmake NAMESPACE xlawire:: DESTINATION ${cmake_folder})
write_basic_package_version_file(xlawireConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/xlawireConfigVersion.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT xlawire.pc @ONLY CONTENT [[
includedir=${pcfiledir}/@pc_to_include@

Name: xlawire
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
]])
install(FILES ${PROJECT_BINARY_DIR}/xlawire.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

# CPack's settings belong to the outermost project.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_CONTACT "xlawire maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "The headers, their manual and GDB printers, and the xlawire command.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
