#include "core/formats/array_format.h"

#include "core/formats/numpy/npy.h"

namespace dumpscope {
namespace {

class ArrayFormat final : public DumpFormat {
public:
    std::string_view name() const override { return "arrays"; }
    Message description() const override { return Message("plain .npy and .pt files"); }

    std::optional<DumpFile> recognise(std::string_view fileName) const override {
        const std::optional<FileEncoding> encoding = arrayEncodingOf(fileName);
        if (!encoding) {
            return std::nullopt;
        }
        return arrayFile(*encoding, fileName.substr(0, fileName.rfind('.')));
    }

    std::optional<DumpFile> recogniseChosen(std::string_view fileName, Bytes head) const override {
        if (numpy::startsLikeNpy(head)) {
            return arrayFile(FileEncoding::Npy, fileName);
        }
        if (asText(head).starts_with("PK")) {
            return arrayFile(FileEncoding::Pt, fileName);
        }
        return std::nullopt;
    }

    void locate(std::span<Execution* const> executions, StringPool& strings) const override {
        DumpFormat::locate(executions, strings);
        for (Execution* execution : executions) {
            if (execution->time == 0) {
                execution->kind = CallKind::Saved;
            }
        }
    }

    const Meaning& meaningOf(const Execution& /*execution*/, const StringPool& /*strings*/) const override {
        return unknownMeaning();
    }

private:
    /// Reference data for the vendor's comparison is named `<name>.<output>.<microseconds>`.
    DumpFile arrayFile(FileEncoding encoding, std::string_view stem) const {
        constexpr std::size_t kTimeDigits = 16;
        DumpFile file{.format = this,
                      .kind = FileKind::Tensor,
                      .encoding = encoding,
                      .hasPlainName = true,
                      .parts = {.op = {.name = stem}}};
        const std::vector<std::string_view> fields = split(stem, '.');
        if (fields.size() >= 3 && fields.back().size() == kTimeDigits) {
            const auto time = parseNumber<std::uint64_t>(fields.back());
            const std::string_view slotField = fields[fields.size() - 2];
            if (const auto slot = parseNumber<std::uint32_t>(slotField); slot && time) {
                file.parts = {.op = {.name = {stem.data(), slotField.data() - 1}, .time = *time}, .slot = *slot};
            }
        }
        return file;
    }
};

} // namespace

const DumpFormat& arrayFormat() {
    static const ArrayFormat kFormat;
    return kFormat;
}

std::optional<FileEncoding> arrayEncodingOf(std::string_view fileName) {
    if (stemOf(fileName, ".npy")) {
        return FileEncoding::Npy;
    }
    return stemOf(fileName, ".pt") ? std::optional(FileEncoding::Pt) : std::nullopt;
}

} // namespace dumpscope
