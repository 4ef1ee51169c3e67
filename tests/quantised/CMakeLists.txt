kiln_add_script_test(quantised_values values.sh)
set_tests_properties(quantised_values PROPERTIES COST 100)
