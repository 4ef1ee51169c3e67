# What `cmake --install` writes. docs/install.md shows the tree.
include(CMakePackageConfigHelpers)

set(package ${CMAKE_CURRENT_LIST_DIR}/package)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kiln)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- libkiln ----

install(TARGETS kiln_static kiln_shared EXPORT KilnLibraries INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT KilnLibraries NAMESPACE Kiln:: DESTINATION ${cmake_folder})
install(FILES runtime/kiln.h TYPE INCLUDE)

write_basic_package_version_file(KilnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${package}/ DESTINATION ${cmake_folder})
install(FILES ${PROJECT_BINARY_DIR}/KilnConfigVersion.cmake DESTINATION ${cmake_folder})

_kiln_path_between(pc_prefix ${pkgconfig_folder} .)
_kiln_path_between(pc_bindir . ${CMAKE_INSTALL_BINDIR})
_kiln_path_between(pc_includedir . ${CMAKE_INSTALL_INCLUDEDIR})
_kiln_path_between(pc_libdir . ${CMAKE_INSTALL_LIBDIR})
list(JOIN kiln_system_libraries " " pc_system_libraries)
configure_file(${CMAKE_CURRENT_LIST_DIR}/kiln.pc.in kiln.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/kiln.pc DESTINATION ${pkgconfig_folder})

set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/kiln)
install(FILES LICENSE README.md DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual})
install(DIRECTORY examples/column_sum examples/consumer DESTINATION ${manual}/examples PATTERN build EXCLUDE)

if(NOT TARGET kilnc)
    return()
endif()

# ---- kilnc and kiln ----

install(TARGETS kilnc kiln_tool EXPORT KilnPrograms)
install(EXPORT KilnPrograms NAMESPACE Kiln:: DESTINATION ${cmake_folder})
install(DIRECTORY templates DESTINATION ${kiln_data_folder})
install(DIRECTORY emulator/include/ DESTINATION ${kiln_data_folder}/emulator)
install(TARGETS kiln_emulator DESTINATION ${kiln_libraries_folder})

# Libraries from elsewhere on the machine, such as libclang, are used where they are.
set_target_properties(kilnc kiln_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# Those that setup.sh put into the checkout would go with it, so they are installed too.
if(EXISTS ${PROJECT_SOURCE_DIR}/.deps/env)
    set_property(TARGET kilnc kiln_tool APPEND PROPERTY INSTALL_RPATH $ORIGIN/${kiln_libraries_from_programs})
    install(CODE "
        set(own [[${PROJECT_SOURCE_DIR}/.deps/env/]])
        set(programs [[$<TARGET_FILE:kilnc>]] [[$<TARGET_FILE:kiln_tool>]])
        set(destination [[${kiln_libraries_folder}]])
        include([[${CMAKE_CURRENT_LIST_DIR}/InstallOwnLibraries.cmake]])")
endif()
