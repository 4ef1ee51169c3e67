foreach(sm 75 80 90 120)
    kiln_add_script_test(targets_sm${sm} each_template.sh ${sm})
    set_tests_properties(targets_sm${sm} PROPERTIES COST 50)
endforeach()
