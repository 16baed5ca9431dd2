find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

dumpscope_sources(sources .)
add_library(dumpscope_core STATIC ${sources})
target_link_libraries(dumpscope_core PUBLIC dumpscope_options fmt::fmt tl::expected hwy::hwy
    PRIVATE dumpscope_proto TBB::tbb ${CSV_LIBRARY} PkgConfig::re2 PkgConfig::toml PkgConfig::xxhash PkgConfig::zstd)

target_precompile_headers(dumpscope_core PRIVATE ${common_headers})

include(${PROJECT_SOURCE_DIR}/cmake/Translations.cmake)
dumpscope_translations(zh_CN)
set_source_files_properties(base/language.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR})

# The kernels read one buffer both as floats and as their bits.
list(FILTER sources INCLUDE REGEX "/core/(\\./)?(tensor|explore)/")
set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-fno-strict-aliasing;-fno-math-errno;$<$<CONFIG:Release>:-O3>")
