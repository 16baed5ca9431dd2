# Writes a C++ file whose function gives the bytes of another file.
# Usage: cmake -DINPUT=FILE -DOUTPUT=FILE.cpp -DFUNCTION=NAME -P Embed.cmake
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <string_view>

namespace dumpscope {
std::string_view ${FUNCTION}() {
    static const unsigned char kBytes[] = {${bytes}};
    return {reinterpret_cast<const char*>(kBytes), sizeof kBytes};
}
}
")
