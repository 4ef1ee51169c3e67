kiln_add_test(numbers_test SOURCES numbers_test.c LIBRARIES kilnc_core)
kiln_add_test(files_test SOURCES files_test.c LIBRARIES kilnc_core)

add_executable(print_requests print_requests.c)
target_link_libraries(print_requests PRIVATE kilnc_core)
set_target_properties(print_requests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(subject entries settings shapes limits reports)
    kiln_add_script_test(manifest_${subject} ${subject}.sh $<TARGET_FILE:print_requests>)
endforeach()
