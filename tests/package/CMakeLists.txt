if(TARGET dumpscope-launcher AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME Packages.WorkAwayFromTheBuild COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unpacked.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(Packages.WorkAwayFromTheBuild PROPERTIES TIMEOUT 600)
endif()
