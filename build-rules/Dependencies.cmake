# Finds what Kiln is built with: in the system, or in .deps/, where setup.sh puts what it installs without root.

list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.deps/env)

# Defines the imported `target` from a header and the first of the library NAMES that exists.
function(kiln_import target header)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "" "NAMES;PREFIXES")
    string(MAKE_C_IDENTIFIER "KILN_${target}" id)
    find_path(${id}_INCLUDE ${header} HINTS ${given_PREFIXES} PATH_SUFFIXES include)
    find_library(${id}_LIBRARY NAMES ${given_NAMES} HINTS ${${id}_INCLUDE}/../lib)
    if(NOT ${id}_INCLUDE OR NOT ${id}_LIBRARY)
        message(FATAL_ERROR "${header} or its library is missing: build-rules/setup.sh installs it")
    endif()
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION ${${id}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${id}_INCLUDE})
endfunction()

file(GLOB llvm_prefixes /usr/lib/llvm-*)
list(SORT llvm_prefixes ORDER DESCENDING)
kiln_import(Clang::libclang clang-c/Index.h NAMES clang PREFIXES ${llvm_prefixes})

# Static where possible, so that kiln can be copied to a machine that has none of them.
kiln_import(Yaml::yaml yaml.h NAMES libyaml.a yaml)
kiln_import(Jansson::jansson jansson.h NAMES libjansson.a jansson)
kiln_import(XxHash::xxhash xxhash.h NAMES libxxhash.a xxhash)
if(KILN_BUILD_TESTS)
    kiln_import(Cmocka::cmocka cmocka.h NAMES cmocka)
endif()

find_program(KILN_NVCC nvcc HINTS ENV PATH PATHS /usr/local/cuda/bin)
if(NOT KILN_NVCC)
    message(FATAL_ERROR "nvcc is missing: build-rules/setup.sh installs it")
endif()
