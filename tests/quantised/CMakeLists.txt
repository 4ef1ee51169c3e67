kiln_add_script_test(quantised_values values.sh)
kiln_add_script_test(quantised_sweep sweep.sh)
kiln_add_script_test(quantised_coverage coverage.sh)

# The longest start first.
set_tests_properties(quantised_values quantised_sweep quantised_coverage PROPERTIES COST 100)
