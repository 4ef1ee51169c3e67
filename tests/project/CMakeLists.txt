kiln_add_script_test(project_setup setup.sh)
kiln_add_script_test(project_layers layers.sh)
kiln_add_script_test(project_examples examples.sh)
kiln_add_script_test(norm_coverage norm_coverage.sh)
