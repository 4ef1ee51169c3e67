add_subdirectory(bits)

kiln_add_script_test(gemm_choices choices.sh)
kiln_add_script_test(gemm_emulated emulated.sh)
set_tests_properties(gemm_emulated PROPERTIES COST 100) # the longest start first
