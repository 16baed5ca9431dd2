find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Protobuf REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# A folder uses only those above it.
dumpscope_library(base PUBLIC fmt::fmt tl::expected PRIVATE TBB::tbb PkgConfig::xxhash PkgConfig::zstd)
dumpscope_library(tensor PUBLIC dumpscope_base hwy::hwy)
dumpscope_library(graph PUBLIC dumpscope_tensor)
dumpscope_library(formats PUBLIC dumpscope_graph PRIVATE dumpscope_proto ${CSV_LIBRARY})
dumpscope_library(dump PUBLIC dumpscope_formats PRIVATE dumpscope_proto)
dumpscope_library(flow PUBLIC dumpscope_dump)
dumpscope_library(explore PUBLIC dumpscope_flow)
dumpscope_library(diagnose PUBLIC dumpscope_explore)
dumpscope_library(watch PUBLIC dumpscope_diagnose PRIVATE PkgConfig::toml)
dumpscope_library(compare PUBLIC dumpscope_diagnose)
dumpscope_library(config PUBLIC dumpscope_diagnose)
dumpscope_library(bundle PUBLIC dumpscope_diagnose PRIVATE dumpscope_proto)
dumpscope_library(report PUBLIC dumpscope_watch dumpscope_compare dumpscope_config dumpscope_bundle)
dumpscope_library(demo PUBLIC dumpscope_dump)

include(${PROJECT_SOURCE_DIR}/cmake/Translations.cmake)
dumpscope_translations(zh_CN)
set_source_files_properties(base/language.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR})

# The kernels read one buffer both as floats and as their bits.
foreach(library dumpscope_tensor dumpscope_explore)
    target_compile_options(${library} PRIVATE -fno-strict-aliasing -fno-math-errno $<$<CONFIG:Release>:-O3>)
endforeach()

# RapidJSON adds to a null pointer while its stack is empty.
set_source_files_properties(formats/json.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
