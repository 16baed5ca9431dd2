find_package(Protobuf REQUIRED)

file(GLOB schemas CONFIGURE_DEPENDS *.proto)
protobuf_generate_cpp(sources headers ${schemas})
add_library(dumpscope_proto STATIC ${sources} ${headers})
target_include_directories(dumpscope_proto SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(dumpscope_proto PUBLIC protobuf::libprotobuf-lite)
