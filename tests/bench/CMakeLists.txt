kiln_add_script_test(bench_files files.sh)
kiln_add_script_test(bench_docs docs.sh)
