kiln_add_script_test(gpu bundle_and_run.sh)
set_tests_properties(gpu PROPERTIES TIMEOUT 3600)
