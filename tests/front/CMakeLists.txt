kiln_add_test(front_expressions SOURCES expressions.c LIBRARIES kilnc_core)

add_library(front_fixture STATIC fixture.c describe.c)
target_link_libraries(front_fixture PUBLIC kilnc_core Cmocka::cmocka)
foreach(subject sources ops recipes parameters units)
    kiln_add_test(front_${subject} SOURCES ${subject}.c LIBRARIES front_fixture)
endforeach()
target_compile_definitions(front_units PRIVATE KILN_NVCC="${KILN_NVCC}")
