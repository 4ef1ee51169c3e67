# kiln_add_pack(TARGET MANIFEST FILE SM GPU... [EMBED] [SHARED] [FLAGS OPTION...] [DEPENDS FILE_OR_TARGET...])
#
# Builds a manifest's pack for a program or a library. docs/install.md describes it.
cmake_policy(VERSION 3.16...3.21)

# Defines Kiln::kilnc where Kiln's own is not built, or would not run on this machine.
function(_kiln_import_host_kilnc)
    if(KILN_KILNC)
        if(NOT IS_ABSOLUTE "${KILN_KILNC}" OR NOT EXISTS "${KILN_KILNC}" OR IS_DIRECTORY "${KILN_KILNC}")
            message(FATAL_ERROR "KILN_KILNC is '${KILN_KILNC}', and must be the absolute path of a kilnc")
        endif()
        set(kilnc "${KILN_KILNC}")
    else()
        find_program(KILN_KILNC_ON_PATH kilnc NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH)
        mark_as_advanced(KILN_KILNC_ON_PATH)
        set(kilnc "${KILN_KILNC_ON_PATH}")
    endif()
    if(kilnc AND NOT TARGET Kiln::kilnc)
        add_executable(Kiln::kilnc IMPORTED GLOBAL)
        set_target_properties(Kiln::kilnc PROPERTIES IMPORTED_LOCATION "${kilnc}")
    endif()
endfunction()

# ---- The steps of kiln_add_pack, which see its variables ----

function(_kiln_refuse)
    message(FATAL_ERROR "kiln_add_pack(${target}): " ${ARGN})
endfunction()

function(_kiln_check_call)
    if(CMAKE_VERSION VERSION_LESS 3.21)
        _kiln_refuse("it needs CMake 3.21 or later, and this is ${CMAKE_VERSION}")
    elseif(NOT TARGET "${target}")
        _kiln_refuse("there is no target '${target}': add the program or the library first")
    elseif(DEFINED given_UNPARSED_ARGUMENTS)
        _kiln_refuse("'${given_UNPARSED_ARGUMENTS}' is none of MANIFEST FILE, SM, EMBED, SHARED, FLAGS and DEPENDS")
    elseif(NOT DEFINED given_MANIFEST)
        _kiln_refuse("name the manifest, as in MANIFEST kernels.yaml")
    elseif("${given_SM}" STREQUAL "")
        _kiln_refuse("name the GPUs, as in SM 80 90, or SM host for the emulator")
    elseif(given_EMBED AND MSVC)
        _kiln_refuse("EMBED needs GCC or Clang, for the assembler's .incbin")
    elseif(NOT TARGET Kiln::kilnc)
        _kiln_refuse("no kilnc for this machine is on the PATH: install one, or name it with -DKILN_KILNC=PATH")
    endif()

    get_target_property(type ${target} TYPE)
    get_target_property(home ${target} BINARY_DIR)
    get_target_property(is_imported ${target} IMPORTED)
    get_target_property(is_alias ${target} ALIASED_TARGET)
    if(is_imported OR is_alias OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
        _kiln_refuse("the target must be a program or a library that this project compiles, by its own name")
    elseif(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
        _kiln_refuse("call it in the folder that adds the target")
    endif()
endfunction()

function(_kiln_check_manifest)
    get_source_file_property(is_generated "${manifest}" GENERATED)
    get_target_property(prefixes ${target} _KILN_PREFIXES)
    if(IS_DIRECTORY "${manifest}" OR NOT (EXISTS "${manifest}" OR is_generated))
        _kiln_refuse("there is no file '${manifest}'")
    elseif(prefix IN_LIST prefixes)
        _kiln_refuse("it already has a pack whose C names start with '${prefix}': rename '${given_MANIFEST}'")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY _KILN_PREFIXES ${prefix})
endfunction()

# Adds the target `builder`, which runs kilnc into `folder`.
function(_kiln_add_builder builder folder)
    set(pack "${folder}/${stem}.kiln")
    set(byproducts "${folder}/${stem}.h" "${folder}/${stem}.checksum")
    if(has_emulator)
        list(APPEND byproducts "${folder}/${stem}.host.so")
    endif()

    set(nvcc "")
    if(KILN_NVCC)
        set(nvcc --nvcc "${KILN_NVCC}")
    elseif(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
        set(nvcc --nvcc "${CMAKE_CUDA_COMPILER}")
    endif()

    # CMake's Makefiles add each depfile to this record and drop nothing, so a deleted input would be missed for ever.
    set(forget "")
    if(CMAKE_GENERATOR MATCHES "Makefiles")
        set(record "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${builder}.dir/compiler_depend.internal")
        set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f "${record}")
    endif()

    # The console shows kilnc's progress, and makes packs take turns, as each uses all the cores.
    add_custom_command(OUTPUT "${pack}" BYPRODUCTS ${byproducts}
        COMMAND Kiln::kilnc "${manifest}" --sm "${gpus}" ${nvcc} ${given_FLAGS} -o "${folder}" --depfile "${pack}.d"
        COMMAND "${CMAKE_COMMAND}" "-DSTEM=${folder}/${stem}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/checksum.cmake"
        ${forget}
        DEPENDS Kiln::kilnc "${manifest}" ${given_DEPENDS} DEPFILE "${pack}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Building the pack ${stem}.kiln" USES_TERMINAL VERBATIM)
    add_custom_target(${builder} DEPENDS "${pack}")
    set_target_properties(${builder} PROPERTIES
        _KILN_FOLDER "${folder}" ADDITIONAL_CLEAN_FILES "${folder}/${stem}.build;${folder}/fatbin")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/open.h.in" "${folder}/${stem}_open.h" @ONLY)
endfunction()

# Calls with the same manifest and options share a builder. Flags may hold paths, which are relative to the call.
function(_kiln_find_builder result)
    set(settings "${manifest}" "${gpus}" "${KILN_NVCC}")
    if(DEFINED given_FLAGS)
        list(APPEND settings "${CMAKE_CURRENT_SOURCE_DIR}" ${given_FLAGS})
    endif()
    string(SHA256 key "${settings}")
    get_property(builder GLOBAL PROPERTY _KILN_BUILDER_${key})
    if(NOT builder)
        set(builder ${target}.${prefix}.pack)
        _kiln_add_builder(${builder} "${own_folder}")
        set_property(GLOBAL PROPERTY _KILN_BUILDER_${key} ${builder})
    endif()
    set(${result} ${builder} PARENT_SCOPE)
endfunction()

# Copies one of kilnc's outputs beside the target, lists it in `property`, and gives the name that it has there.
function(_kiln_ship name property result)
    set(file "${folder}/${name}")
    if(NOT is_archive)
        # Targets may share an output folder, so only the first keeps the plain name.
        get_property(is_taken GLOBAL PROPERTY "_KILN_SHIPS_${name}" SET)
        set_property(GLOBAL PROPERTY "_KILN_SHIPS_${name}" ${target})
        if(is_taken)
            set(name "${target}.${name}")
            _kiln_copy_after_link("${file}" "${own_folder}/${name}")
            set(file "${own_folder}/${name}")
        endif()
        _kiln_copy_after_link("${file}" "$<TARGET_FILE_DIR:${target}>/${name}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY ${property} "${file}")
    set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(_kiln_copy_after_link file copy)
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${file}" "${copy}" VERBATIM)
    set_property(TARGET ${target} APPEND PROPERTY ADDITIONAL_CLEAN_FILES "${copy}")
endfunction()

# For a string of C's or of the assembler's.
function(_kiln_escape variable)
    string(REGEX REPLACE "([\"\\])" "\\\\\\1" text "${${variable}}")
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# The source of PREFIX_open, in a language that the project has.
function(_kiln_add_opener template pack)
    if(CMAKE_C_COMPILER_LOADED)
        set(source "${own_folder}/${stem}_open.c")
    elseif(CMAKE_CXX_COMPILER_LOADED)
        set(source "${own_folder}/${stem}_open.cpp")
    else()
        set(source "${own_folder}/${stem}_open.cu")
    endif()
    _kiln_escape(pack)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${template}" "${source}" @ONLY)
    target_sources(${target} PRIVATE "${source}")
    set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# target_link_libraries would clash with the project's own calls, if those have no PRIVATE or PUBLIC.
function(_kiln_link library)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
    target_include_directories(${target} PRIVATE "${folder}")
    if(is_archive)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${library})
        target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
    endif()
endfunction()

function(kiln_add_pack target)
    cmake_parse_arguments(PARSE_ARGV 1 given "EMBED;SHARED" "MANIFEST" "SM;FLAGS;DEPENDS")
    _kiln_check_call()

    # The names, as kilnc makes them.
    get_filename_component(manifest "${given_MANIFEST}" ABSOLUTE)
    get_filename_component(stem "${manifest}" NAME_WLE)
    string(REGEX REPLACE "^([0-9].*)" "pack_\\1" prefix "${stem}")
    string(MAKE_C_IDENTIFIER "${prefix}" prefix)
    _kiln_check_manifest()

    list(JOIN given_SM "," gpus)
    string(TOLOWER "${gpus}" gpus)
    string(REGEX MATCH "host" has_emulator "${gpus}")
    get_target_property(type ${target} TYPE)
    string(REGEX MATCH "STATIC|OBJECT" is_archive ${type})
    set(own_folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.${prefix}.files")

    _kiln_find_builder(builder)
    get_target_property(folder ${builder} _KILN_FOLDER)
    add_dependencies(${target} ${builder})

    if(given_SHARED)
        _kiln_link(Kiln::shared)
    else()
        _kiln_link(Kiln::kiln)
    endif()

    if(given_EMBED)
        set(pack "${folder}/${stem}.kiln")
        set_property(TARGET ${target} APPEND PROPERTY KILN_EMBEDDED_PACKS "${pack}")
        _kiln_escape(pack)
        _kiln_add_opener(open_embedded.c.in "${pack}")
    else()
        _kiln_ship("${stem}.kiln" KILN_PACKS name)
        _kiln_add_opener(open_beside.c.in "${name}")
    endif()
    if(has_emulator)
        _kiln_ship("${stem}.host.so" KILN_EMULATORS name)
    endif()
endfunction()
