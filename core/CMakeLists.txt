find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Protobuf REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

# A folder uses only those above it.
dumpscope_library(base PUBLIC fmt::fmt tl::expected PRIVATE TBB::tbb PkgConfig::xxhash)
dumpscope_library(tensor PUBLIC dumpscope_base hwy::hwy)
dumpscope_library(formats PUBLIC dumpscope_tensor PRIVATE dumpscope_proto PkgConfig::zip ${CSV_LIBRARY})

target_compile_options(dumpscope_tensor PRIVATE $<$<CONFIG:Release>:-O3>)
