kiln_add_python_test(norm_values test_norm_values.py values.yaml)
kiln_add_script_test(norm_sweep sweep.sh)
kiln_add_script_test(norm_listed listed.sh)

# The longest start first.
set_tests_properties(norm_sweep norm_values norm_listed PROPERTIES COST 100)
