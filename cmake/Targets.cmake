find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With relative paths, every checkout shares one cache. The depend mode saves running the preprocessor, and the
    # sloppiness is what ccache asks for with precompiled headers.
    set(ccache_environment
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros)
    set(CMAKE_CXX_COMPILER_LAUNCHER env ${ccache_environment} ${CCACHE})
endif()

add_library(dumpscope_options INTERFACE)
target_include_directories(dumpscope_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(dumpscope_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    -fno-semantic-interposition
    # GCC 12 raises these falsely inside std::string and std::optional.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
    # GCC otherwise collects its garbage from 128 MB on, which is the size of a precompiled header.
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>
    # ccache gives a precompiled header back with a new time.
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>"
    # Debian's RapidJSON has an error in a template that is never used, and GCC 12's library uses what it deprecates.
    $<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20 -Wno-deprecated-declarations>)

if(WIN32)
    target_compile_definitions(dumpscope_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
    # GCC 12's own semaphore can miss its wake-up on Windows, and a std::stop_callback then waits for ever.
    target_compile_definitions(dumpscope_options INTERFACE _GLIBCXX_USE_POSIX_SEMAPHORE)
    set(other_system posix)
else()
    set(other_system windows)
endif()

# Sets `result` to the sources in `folder` and below it, but for those that are named after the other system.
function(dumpscope_sources result folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    list(FILTER sources EXCLUDE REGEX "_${other_system}\\.cpp$")
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes the library dumpscope_<folder>. Further arguments go to target_link_libraries.
function(dumpscope_library folder)
    dumpscope_sources(sources ${folder})
    add_library(dumpscope_${folder} STATIC ${sources})
    target_link_libraries(dumpscope_${folder} PUBLIC dumpscope_options ${ARGN})
endfunction()

# Precompiles the further arguments for `target`.
function(dumpscope_precompile target)
    target_precompile_headers(${target} PRIVATE ${ARGN})
    # ccache would hash the precompiled header, of 100 MB or more, for every file. GCC can list its sources instead.
    if(ccache_environment AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        file(RELATIVE_PATH header ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/cmake_pch.hxx.gch)
        target_compile_options(${target} PRIVATE -fpch-deps)
        set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
            env ${ccache_environment} CCACHE_IGNOREHEADERS=${header} ${CCACHE})
    endif()
endfunction()

# Compiles the files of each folder among the further arguments as one, so that the templates which they share are
# instantiated once. Their private names must then differ.
function(dumpscope_join_by_folder target)
    set_property(TARGET ${target} PROPERTY UNITY_BUILD ON)
    set_property(TARGET ${target} PROPERTY UNITY_BUILD_MODE GROUP)
    foreach(source ${ARGN})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endforeach()
endfunction()

# Nearly every file includes these, and parsing them takes longer than compiling the file
# itself. Ours are named without the checkout's path, so that ccache can share them.
set(base_headers
    <algorithm> <array> <charconv> <cmath> <functional> <map> <memory> <mutex> <numeric> <optional> <span> <stop_token>
    <fmt/format.h> [["core/base/file.h"]] [["core/base/job.h"]])
set(common_headers ${base_headers} <deque> <set> <unordered_map> <unordered_set> <fmt/ranges.h>
    [["core/catalog/graph_set.h"]] [["core/catalog/query.h"]] [["core/tensor/block_reader.h"]])
