# Built with the tools, since it goes into the GPU bundle.
add_executable(gemm_bits call.c main.c matrix.c problem.c)
target_link_libraries(gemm_bits PRIVATE kiln_tool_core)
