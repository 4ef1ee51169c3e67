# Built with the tools, since it goes into the GPU bundle.
find_package(Threads REQUIRED)
add_executable(driver_checks checks.c)
target_link_libraries(driver_checks PRIVATE kiln_static Threads::Threads ${CMAKE_DL_LIBS})

if(KILN_BUILD_TESTS)
    kiln_add_script_test(driver_pack pack.sh)
endif()
