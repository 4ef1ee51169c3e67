kiln_add_python_test(norm_values test_norm_values.py values.yaml)
