kiln_add_script_test(misses_reading reading.sh $<TARGET_FILE:print_requests>)
if(KILN_NVCC)
    kiln_add_script_test(misses_loop loop.sh ${CMAKE_C_COMPILER} $<$<BOOL:${KILN_SANITIZE}>:-fsanitize=address,undefined>)
endif()
