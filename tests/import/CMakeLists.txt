kiln_add_script_test(import_headers headers.sh)
kiln_add_script_test(import_builds builds.sh)
kiln_add_script_test(import_example example.sh)
kiln_add_script_test(import_ggml_model ggml_model.sh)
