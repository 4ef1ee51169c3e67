# Run by cpack for each kind of package. Without dpkg-shlibdeps it would make a .deb that does not depend on libclang.
if(CPACK_GENERATOR STREQUAL "DEB")
    find_program(shlibdeps dpkg-shlibdeps)
    find_program(file_command file)
    if(NOT shlibdeps OR NOT file_command)
        message(FATAL_ERROR "A .deb is made with dpkg-shlibdeps and file: sudo apt-get install dpkg-dev file")
    endif()
endif()
