# CPack reads this once for each generator.
if(CPACK_GENERATOR STREQUAL "DEB")
    set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_DUMPSCOPE_BUILD} Dumpscope system /)
else()
    set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_DUMPSCOPE_BUILD} Dumpscope portable /)
    set(CPACK_PACKAGE_FILE_NAME dumpscope-cli-${CPACK_PACKAGE_VERSION}-linux-${CPACK_DUMPSCOPE_PROCESSOR})
endif()
