add_subdirectory(gguf)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kilnc_import STATIC ${sources})
target_include_directories(kilnc_import PUBLIC .)
target_link_libraries(kilnc_import PUBLIC kilnc_core kiln_gguf)
