# A library of its own, which the examples use too.
add_library(kiln_gguf STATIC header.c reader.c types.c)
target_include_directories(kiln_gguf PUBLIC .)
