# Run by `cmake --install`: copies to `destination` the shared libraries under `own` that the `programs` load.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
    UNRESOLVED_DEPENDENCIES_VAR unresolved CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name IN LISTS twice_FILENAMES)
    list(APPEND libraries ${twice_${name}})
endforeach()

get_filename_component(destination "${destination}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}/")
foreach(library IN LISTS libraries)
    string(FIND "${library}" "${own}" position)
    if(position EQUAL 0)
        file(INSTALL "${library}" DESTINATION "${destination}" FOLLOW_SYMLINK_CHAIN)
    endif()
endforeach()
