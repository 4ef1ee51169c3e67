# For clang-tidy and the editor. The scripts build these themselves.
add_library(portable_programs OBJECT probe.c sum.c)
target_link_libraries(portable_programs PRIVATE kiln_static)

kiln_add_script_test(portable_emit emit.sh)
foreach(platform clang aarch64 windows)
    kiln_add_script_test(portable_builds_${platform} builds.sh ${platform})
endforeach()
kiln_add_script_test(portable_runs_aarch64 runs.sh aarch64)

option(KILN_TEST_WITH_WINE "Run libkiln for Windows under Wine, which is slow to start" OFF)
if(KILN_TEST_WITH_WINE)
    kiln_add_script_test(portable_runs_windows runs.sh windows)
endif()
