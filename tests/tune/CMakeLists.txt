kiln_add_test(tune_noise SOURCES noise_test.c LIBRARIES kiln_tool_core)
kiln_add_test(tune_shapes SOURCES shapes_test.c LIBRARIES kiln_tool_core pack_builder)
kiln_add_script_test(tune_tuner tuner.sh)
