#include "tests/support/pt_writer.h"

namespace dumpscope::test {
namespace {

std::string little(std::uint64_t value, std::size_t size) {
    return {reinterpret_cast<const char*>(&value), size};
}

std::string zeros(std::size_t size) {
    std::string bytes(size, 0);
    return bytes;
}

std::string pickledInteger(std::int64_t value) {
    if (value >= 0 && value < 0x10000) {
        return value < 0x100 ? "K" + little(value, 1) : "M" + little(value, 2);
    }
    return value == static_cast<std::int32_t>(value) ? "J" + little(value, 4) : "\x8A\x08" + little(value, 8);
}

std::string pickledTuple(const Shape& numbers) {
    std::string code = "(";
    for (const std::int64_t number : numbers) {
        code += pickledInteger(number);
    }
    return code + "t";
}

Shape rowMajorStrides(const Shape& shape) {
    Shape strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis > 1; --axis) {
        strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    }
    return strides;
}

} // namespace

std::string pickledString(std::string_view text) {
    return "X" + little(text.size(), 4) + std::string(text);
}

std::string pickledGlobal(std::string_view dottedName) {
    std::string code = "c" + std::string(dottedName) + "\n";
    code[code.rfind('.')] = '\n';
    return code;
}

std::string pickledTensorArguments(std::string_view storageGlobal, std::int64_t storageCount, const Shape& shape,
                                   const Shape& strides, std::int64_t storageOffset) {
    return "(" + pickledString("storage") + pickledGlobal(storageGlobal) + pickledString("0") + pickledString("cpu") +
           pickledInteger(storageCount) + "tQ" + pickledInteger(storageOffset) + pickledTuple(shape) +
           pickledTuple(strides.empty() ? rowMajorStrides(shape) : strides) + "\x89" +
           pickledGlobal("collections.OrderedDict") + ")R";
}

std::string zipFile(const std::vector<ZipMember>& members, bool wide) {
    const auto narrow = [&](std::uint64_t value) { return little(wide ? 0xFFFFFFFF : value, 4); };
    std::string file;
    std::string directory;
    for (const ZipMember& member : members) {
        const std::size_t size = member.content.size();
        const std::string start = little(45, 2) + little(0x0808, 2) + little(member.method, 2) + zeros(8);
        const std::string extra =
            wide ? little(1, 2) + little(24, 2) + little(size, 8) + little(size, 8) + little(file.size(), 8) : "";
        directory += "PK\1\2" + zeros(2) + start + narrow(size) + narrow(size) + little(member.name.size(), 2) +
                     little(extra.size(), 2) + zeros(10) + narrow(file.size());
        directory += member.name + extra;
        const std::size_t padding = -(file.size() + 34 + member.name.size()) % 64;
        file += "PK\3\4" + start + zeros(8) + little(member.name.size(), 2) + little(4 + padding, 2) + member.name +
                "FB" + little(padding, 2) + std::string(padding, 'Z') + member.content;
        file += "PK\7\10" + zeros(4) + little(size, 4) + little(size, 4);
    }
    const std::string end64 = "PK\6\6" + little(44, 8) + little(45, 2) + little(45, 2) + zeros(8) +
                              little(members.size(), 8) + little(members.size(), 8) + little(directory.size(), 8) +
                              little(file.size(), 8);
    const std::string locator = "PK\6\7" + zeros(4) + little(file.size() + directory.size(), 8) + little(1, 4);
    const std::string end = "PK\5\6" + zeros(4) + little(members.size(), 2) + little(members.size(), 2) +
                            narrow(directory.size()) + narrow(file.size()) + zeros(2);
    return file + directory + end64 + locator + end;
}

std::string ptFile(std::string_view storageClass, std::string_view storageBytes, std::int64_t storageCount,
                   const Shape& shape, const Shape& strides, std::int64_t storageOffset) {
    const std::string storage = (storageClass.starts_with("torch.") ? "" : "torch.") + std::string(storageClass);
    const std::string pickle = "\x80\x02" + pickledGlobal("torch._utils._rebuild_tensor_v2") + "(" +
                               pickledTensorArguments(storage, storageCount, shape, strides, storageOffset) + "tR.";
    return zipFile({{"archive/data.pkl", pickle},
                    {"archive/byteorder", "little"},
                    {"archive/data/0", std::string(storageBytes)},
                    {"archive/version", "3\n"}});
}

} // namespace dumpscope::test
