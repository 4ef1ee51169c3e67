set(runtime ${PROJECT_SOURCE_DIR}/runtime)

add_library(stand_in_driver SHARED stand_in.c ${runtime}/targets.c ${PROJECT_SOURCE_DIR}/emulator/graphs.c)
set_property(SOURCE ${runtime}/targets.c PROPERTY COMPILE_OPTIONS -fvisibility=hidden) # the tests have a copy too
target_include_directories(stand_in_driver PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${runtime})
set_target_properties(stand_in_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand-in)
# A program that links it has it loaded, so libkiln's dlopen finds it. RPATH, unlike RUNPATH, wins over a real driver on
# LD_LIBRARY_PATH.
target_link_options(stand_in_driver INTERFACE LINKER:--disable-new-dtags LINKER:--no-as-needed)

add_library(pack_builder STATIC builder.c)
target_include_directories(pack_builder PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pack_builder PUBLIC kiln_pack_writer kiln_targets)

add_executable(bench_lookup ${PROJECT_SOURCE_DIR}/bench/lookup.c)
target_link_libraries(bench_lookup PRIVATE pack_builder stand_in_driver)

add_library(runtime_fixture STATIC fixture.c logs.c)
target_link_libraries(runtime_fixture PUBLIC pack_builder stand_in_driver Cmocka::cmocka)
foreach(subject values keys packs choice launches contexts graphs memo watchers miss_log)
    kiln_add_test(runtime_${subject} SOURCES ${subject}.c LIBRARIES runtime_fixture)
endforeach()
target_link_libraries(runtime_values PRIVATE XxHash::xxhash)
target_link_options(runtime_contexts PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=dlopen,--wrap=pthread_mutex_lock)
target_link_options(runtime_watchers PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=open,--wrap=pthread_mutex_lock)
target_link_options(runtime_miss_log PRIVATE LINKER:--wrap=write,--wrap=nanosleep)

if(KILN_NVCC)
    kiln_add_script_test(runtime_library library.sh ${KILN_NVCC})
endif()
