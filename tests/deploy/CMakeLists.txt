set(runtime ${PROJECT_SOURCE_DIR}/runtime)

# The stand-in driver, with machine.c in front of a few of its functions. Python loads it, so it has no sanitizers.
add_library(machine_driver SHARED
    machine.c ../runtime/stand_in.c ${runtime}/targets.c ${PROJECT_SOURCE_DIR}/emulator/graphs.c)
foreach(function cuInit cuLibraryLoadData cuLaunchKernelEx cuMemAlloc_v2 cuMemFree_v2)
    set_property(SOURCE ../runtime/stand_in.c APPEND PROPERTY COMPILE_DEFINITIONS ${function}=plain_${function})
endforeach()
target_include_directories(machine_driver PRIVATE ../runtime ${runtime})
target_compile_options(machine_driver PRIVATE -fno-sanitize=all)
target_link_options(machine_driver PRIVATE -fno-sanitize=all)
set_target_properties(machine_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/machine)

add_executable(sketch_pack sketch_pack.c)
target_link_libraries(sketch_pack PRIVATE pack_builder)
set_target_properties(sketch_pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

kiln_add_script_test(deploy_extract extract.sh)
kiln_add_script_test(deploy_gpus gpus.sh $<TARGET_FILE:sketch_pack>)
