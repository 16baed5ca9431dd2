find_package(CLI11 REQUIRED)

add_compile_definitions(DUMPSCOPE_VERSION="${PROJECT_VERSION}")

dumpscope_sources(sources cli)
add_executable(dumpscope-cli ${sources})
target_link_libraries(dumpscope-cli PRIVATE dumpscope_report dumpscope_demo CLI11::CLI11)
