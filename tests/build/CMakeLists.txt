kiln_add_test(build_selection SOURCES selection.c LIBRARIES kilnc_core)
kiln_add_test(build_grouping SOURCES grouping.c LIBRARIES kilnc_core)
kiln_add_test(build_linking SOURCES linking.c LIBRARIES kilnc_core)

foreach(name usage outputs rebuilds)
    kiln_add_script_test(build_${name} ${name}.sh ${KILN_NVCC})
endforeach()
