kiln_add_python_test(builtins test_builtins.py builtins.yaml)
