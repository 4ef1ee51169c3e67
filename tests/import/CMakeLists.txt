kiln_add_script_test(import_headers headers.sh)
kiln_add_script_test(import_builds builds.sh)
