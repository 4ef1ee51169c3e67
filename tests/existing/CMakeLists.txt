kiln_add_python_test(existing_results results.py wild.yaml)
foreach(name builds mistakes)
    kiln_add_script_test(existing_${name} ${name}.sh ${KILN_NVCC})
endforeach()
