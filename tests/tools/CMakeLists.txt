foreach(part npy key_file cases verdict timing)
    kiln_add_test(tools_${part} SOURCES ${part}_test.c LIBRARIES kiln_tool_core)
endforeach()
kiln_add_script_test(tools_commands commands.sh)
