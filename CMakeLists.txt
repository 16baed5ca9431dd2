cmake_minimum_required(VERSION 3.25)
project(Dumpscope VERSION 0.1.0 LANGUAGES CXX)

option(DUMPSCOPE_WINDOW "Build the window; without it, Qt is not needed" ON)
option(DUMPSCOPE_TESTS "Build the tests and benchmarks" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(core)
add_subdirectory(app)
if(DUMPSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
