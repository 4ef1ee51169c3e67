add_subdirectory(gguf)
add_subdirectory(onnx)

file(GLOB sources CONFIGURE_DEPENDS *.c onnx/*.c)
add_library(kilnc_import STATIC ${sources})
target_include_directories(kilnc_import PUBLIC .)
target_link_libraries(kilnc_import PUBLIC kilnc_core kiln_gguf PRIVATE kilnc_onnx_messages)
