kiln_add_test(build_selection SOURCES selection.c LIBRARIES kilnc_core)
kiln_add_test(build_candidates SOURCES candidates.c LIBRARIES kilnc_core)
kiln_add_test(build_grouping SOURCES grouping.c LIBRARIES kilnc_core)
kiln_add_test(build_linking SOURCES linking.c LIBRARIES kilnc_core)

foreach(name usage outputs rebuilds candidate_packs)
    kiln_add_script_test(build_${name} ${name}.sh ${KILN_NVCC})
endforeach()

add_executable(watch_launches watch_launches.c)
target_link_libraries(watch_launches PRIVATE kiln_static stand_in_driver Cmocka::cmocka)
set_target_properties(watch_launches PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
kiln_add_script_test(build_launches launches.sh ${KILN_NVCC} $<TARGET_FILE:watch_launches>)
kiln_add_script_test(build_spills spills.sh)
