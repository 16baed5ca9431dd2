# The installer and the zip for Windows. Both hold one folder, with all that the two programs need.

set(libraries ${CMAKE_FIND_ROOT_PATH})
foreach(library libgcc_s_seh-1 libstdc++-6 libwinpthread-1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}.dll OUTPUT_VARIABLE file
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND runtime ${file})
endforeach()
foreach(library libtbb12 Qt6Core Qt6Gui Qt6PrintSupport Qt6Widgets libQCustomPlotQt6)
    list(APPEND runtime ${libraries}/bin/${library}.dll)
endforeach()

install(TARGETS dumpscope dumpscope-cli DESTINATION .)
install(PROGRAMS ${runtime} ${libraries}/bin/dot.exe DESTINATION .)
install(PROGRAMS ${libraries}/plugins/platforms/qwindows.dll DESTINATION platforms)
install(CODE "file(GLOB_RECURSE copied \$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/*.dll)
    execute_process(COMMAND ${CMAKE_STRIP} \${copied} COMMAND_ERROR_IS_FATAL ANY)")
install(FILES /usr/share/qt6/translations/qtbase_zh_CN.qm DESTINATION translations)
install(FILES ${PROJECT_SOURCE_DIR}/resources/windows/qt.conf DESTINATION .)

foreach(processor x86_64 aarch64)
    set(server ${PROJECT_SOURCE_DIR}/build/packages/dumpscope-cli-${PROJECT_VERSION}-linux-${processor}.tar.gz)
    install(FILES ${server} ${server}.sha256 DESTINATION servers)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README*.md)
install(FILES ${pages} ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION .)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION . PATTERN *.sh EXCLUDE PATTERN *.py EXCLUDE)
install(DIRECTORY ${libraries}/notices DESTINATION .)
foreach(package bootstrap-icons gcc-mingw-w64-base libboost1.74-dev libcli11-dev libexpected-dev libtomlplusplus-dev
        libutfcpp-dev libz-mingw-w64 mingw-w64-common rapidjson-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION notices RENAME ${package}.txt)
endforeach()

set(CPACK_GENERATOR NSIS ZIP)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME Dumpscope)
set(CPACK_PACKAGE_VENDOR Dumpscope)
set(CPACK_PACKAGE_FILE_NAME dumpscope-${PROJECT_VERSION}-windows-x86_64)
set(CPACK_PACKAGE_INSTALL_DIRECTORY Dumpscope)
set(CPACK_PACKAGE_INSTALL_REGISTRY_KEY Dumpscope)
set(CPACK_PACKAGE_EXECUTABLES dumpscope Dumpscope)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
# By default the installer is a 32-bit program, which a 64-bit Wine cannot run. CPack would put a hyphen before a
# leading quotation mark, so another option comes first.
set(CPACK_NSIS_EXECUTABLE_PRE_ARGUMENTS [[-V2 "-XTarget amd64-unicode"]])
set(CPACK_NSIS_INSTALL_ROOT [[$PROGRAMFILES64]])
set(CPACK_NSIS_EXECUTABLES_DIRECTORY .)
set(CPACK_NSIS_INSTALLED_ICON_NAME dumpscope.exe)
set(CPACK_NSIS_MUI_ICON ${windows_icon})
set(CPACK_NSIS_MANIFEST_DPI_AWARE ON)
set(CPACK_NSIS_ENABLE_UNINSTALL_BEFORE_INSTALL ON)
set(CPACK_NSIS_EXTRA_INSTALL_COMMANDS [[
    WriteRegStr SHCTX "Software\Classes\.dscope" "" "Dumpscope.Bundle"
    WriteRegStr SHCTX "Software\Classes\Dumpscope.Bundle" "" "Dumpscope bundle"
    WriteRegStr SHCTX "Software\Classes\Dumpscope.Bundle\shell\open\command" "" '"$INSTDIR\dumpscope.exe" "%1"']])
set(CPACK_NSIS_EXTRA_UNINSTALL_COMMANDS [[
    DeleteRegKey SHCTX "Software\Classes\.dscope"
    DeleteRegKey SHCTX "Software\Classes\Dumpscope.Bundle"]])
include(CPack)
