kiln_add_script_test(glue_emulated emulated.sh)
