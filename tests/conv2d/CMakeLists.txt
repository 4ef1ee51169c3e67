kiln_add_script_test(conv2d_emulated emulated.sh)
set_tests_properties(conv2d_emulated PROPERTIES COST 90) # the longest start first
