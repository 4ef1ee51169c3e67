# The runtime's stand-in driver, with the calls that only the binding makes.
add_library(stand_in_with_streams SHARED
    streams.c ../runtime/stand_in.c ${PROJECT_SOURCE_DIR}/runtime/targets.c ${PROJECT_SOURCE_DIR}/emulator/graphs.c)
target_include_directories(stand_in_with_streams PRIVATE ../runtime ${PROJECT_SOURCE_DIR}/runtime)
target_compile_options(stand_in_with_streams PRIVATE -fno-sanitize=all) # Python is not sanitized
target_link_options(stand_in_with_streams PRIVATE -fno-sanitize=all LINKER:-z,defs)
set_target_properties(stand_in_with_streams PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand-in-with-streams)

kiln_add_script_test(python_package package.sh)
set_tests_properties(python_package PROPERTIES COST 50)
