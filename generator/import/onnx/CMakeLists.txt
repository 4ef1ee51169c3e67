# ONNX's messages in C, generated from its own .proto.
get_filename_component(proto_folder ${KILN_ONNX_PROTO} DIRECTORY)
set(plugin --plugin=${KILN_PROTOC_PLUGIN})
if(KILN_PROTOC MATCHES "protoc-c$") # has it built in
    set(plugin "")
endif()
add_custom_command(OUTPUT onnx.pb-c.c onnx.pb-c.h
    COMMAND ${KILN_PROTOC} ${plugin} --proto_path=${proto_folder} --c_out=. ${KILN_ONNX_PROTO}
    DEPENDS ${KILN_ONNX_PROTO} ${KILN_PROTOC_PLUGIN}
    COMMENT "Generating onnx.pb-c.c"
    VERBATIM)
add_library(kilnc_onnx_messages STATIC onnx.pb-c.c)
target_include_directories(kilnc_onnx_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kilnc_onnx_messages PUBLIC Protobuf::c)
