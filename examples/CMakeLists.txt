add_executable(example-normalise normalise.c)
target_link_libraries(example-normalise PRIVATE kiln_static m)
