# Finds what Kiln is built with: in the system, or in .deps/, where setup.sh puts what it installs without root.

list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.deps/env)

# A project that fetches Kiln has not run setup.sh, so the message names the package too.
function(kiln_missing what apt_package conda_package)
    message(FATAL_ERROR "Kiln needs ${what}. Install ${apt_package} with apt, or ${conda_package} from conda-forge, "
                        "or run ${PROJECT_SOURCE_DIR}/build-rules/setup.sh")
endfunction()

# Defines the imported `target` from a header and the first of the library NAMES in the first folder that has one, so
# that conda's header is not paired with the system's static library.
function(kiln_import target header)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "APT;CONDA" "NAMES;PREFIXES")
    string(MAKE_C_IDENTIFIER "KILN_${target}" id)
    find_path(${id}_INCLUDE ${header} HINTS ${given_PREFIXES} PATH_SUFFIXES include)
    find_library(${id}_LIBRARY NAMES ${given_NAMES} NAMES_PER_DIR HINTS ${${id}_INCLUDE}/../lib)
    if(NOT ${id}_INCLUDE OR NOT ${id}_LIBRARY)
        kiln_missing("${header} and its library" ${given_APT} ${given_CONDA})
    endif()
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION ${${id}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${id}_INCLUDE})
endfunction()

file(GLOB llvm_prefixes /usr/lib/llvm-*)
list(SORT llvm_prefixes ORDER DESCENDING)
kiln_import(Clang::libclang clang-c/Index.h NAMES clang PREFIXES ${llvm_prefixes} APT libclang-dev CONDA clangdev)

# Static where possible, so that kiln can be copied to a machine that has none of them.
kiln_import(Yaml::yaml yaml.h NAMES libyaml.a yaml APT libyaml-dev CONDA yaml)
kiln_import(Jansson::jansson jansson.h NAMES libjansson.a jansson APT libjansson-dev CONDA jansson)
kiln_import(XxHash::xxhash xxhash.h NAMES libxxhash.a xxhash APT libxxhash-dev CONDA xxhash)
kiln_import(Protobuf::c protobuf-c/protobuf-c.h NAMES libprotobuf-c.a protobuf-c APT libprotobuf-c-dev CONDA protobuf-c)
if(KILN_BUILD_TESTS)
    kiln_import(Cmocka::cmocka cmocka.h NAMES cmocka APT libcmocka-dev CONDA cmocka)
endif()

# Debian's protobuf-c has a compiler of its own; conda's has a plug-in for protoc.
find_program(KILN_PROTOC_PLUGIN protoc-gen-c)
get_filename_component(protoc_folder "${KILN_PROTOC_PLUGIN}" DIRECTORY)
find_program(KILN_PROTOC NAMES protoc-c protoc NAMES_PER_DIR HINTS ${protoc_folder})
if(NOT KILN_PROTOC_PLUGIN OR NOT KILN_PROTOC)
    kiln_missing("protobuf-c's compiler" protobuf-c-compiler protobuf-c)
endif()

file(GLOB python_packages
    ${PROJECT_SOURCE_DIR}/.deps/env/lib/python3*/site-packages $ENV{CONDA_PREFIX}/lib/python3*/site-packages)
find_file(KILN_ONNX_PROTO onnx/onnx.proto PATHS ${python_packages})
if(NOT KILN_ONNX_PROTO)
    kiln_missing("onnx/onnx.proto (-DKILN_ONNX_PROTO=FILE names any copy)" libonnx-dev onnx)
endif()

find_program(KILN_NVCC nvcc HINTS ENV PATH PATHS /usr/local/cuda/bin)
if(NOT KILN_NVCC)
    message(FATAL_ERROR "Kiln needs nvcc 12.4 or later on the PATH. Install NVIDIA's CUDA toolkit, or cuda-nvcc from "
                        "conda-forge, or run ${PROJECT_SOURCE_DIR}/build-rules/setup.sh")
endif()
