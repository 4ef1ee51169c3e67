# kilnc links this into each STEM.host.so, with g++ alone. It is never sanitized: it defines the sanitizers' hooks itself.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kiln_emulator STATIC ${sources})
target_include_directories(kiln_emulator PRIVATE include ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(kiln_emulator PRIVATE _GNU_SOURCE)
target_compile_options(kiln_emulator PRIVATE -O2 -fno-sanitize=all)
set_target_properties(kiln_emulator PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
