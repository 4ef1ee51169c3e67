add_executable(emulated_program program.c)
target_link_libraries(emulated_program PRIVATE kiln_static)
set_target_properties(emulated_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

kiln_add_script_test(emulator_faults faults.sh)
kiln_add_script_test(emulator_sound_code sound_code.sh)
kiln_add_script_test(emulator_library library.sh $<TARGET_FILE:emulated_program>)
kiln_add_script_test(emulator_twins twins.sh)
