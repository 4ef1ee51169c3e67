# Where things are installed. The parts find each other by relative paths, so that the whole can be moved.

if(KILN_INSTALL)
    include(GNUInstallDirs)
else() # it would write to the other project's cache
    set(CMAKE_INSTALL_BINDIR bin)
    set(CMAKE_INSTALL_DATADIR share)
    set(CMAKE_INSTALL_LIBDIR lib)
endif()

set(kiln_data_folder ${CMAKE_INSTALL_DATADIR}/kiln)
set(kiln_libraries_folder ${CMAKE_INSTALL_LIBDIR}/kiln) # those that only kilnc and kiln use

# The path from one folder of the installation to another. Each is absolute, or relative to the prefix.
function(_kiln_path_between result from to)
    get_filename_component(from "${from}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}/")
    get_filename_component(to "${to}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}/")
    file(RELATIVE_PATH path "${from}" "${to}")
    string(REGEX REPLACE "/$" "" path "${path}")
    set(${result} "${path}" PARENT_SCOPE)
endfunction()

_kiln_path_between(kiln_data_from_programs ${CMAKE_INSTALL_BINDIR} ${kiln_data_folder})
_kiln_path_between(kiln_libraries_from_programs ${CMAKE_INSTALL_BINDIR} ${kiln_libraries_folder})
