# install_packages builds Kiln from a copy of the working tree, without the sanitizers, and leaves here what users get.
set(shipped ${CMAKE_CURRENT_BINARY_DIR}/shipped)
set(arguments ${KILN_NVCC} ${KILN_ONNX_PROTO} ${shipped})
foreach(name packages contents find_package usage fetch_content depfile)
    kiln_add_script_test(install_${name} ${name}.sh ${arguments})
endforeach()
kiln_add_script_test(install_rebuilds_make rebuilds.sh ${arguments} "Unix Makefiles")
kiln_add_script_test(install_rebuilds_ninja rebuilds.sh ${arguments} Ninja)

set_tests_properties(install_packages PROPERTIES FIXTURES_SETUP shipped)
set_tests_properties(install_contents install_find_package install_usage install_rebuilds_make install_rebuilds_ninja
    PROPERTIES FIXTURES_REQUIRED shipped)

# The tests build the example as its users do. This holds it to the project's warnings, and shows it to clang-tidy.
add_library(example_consumer OBJECT ${PROJECT_SOURCE_DIR}/examples/consumer/app.c)
kiln_add_pack(example_consumer MANIFEST ${PROJECT_SOURCE_DIR}/examples/consumer/kernels.yaml SM host FLAGS --quiet)
