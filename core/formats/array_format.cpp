#include "core/formats/array_format.h"

#include "core/formats/numpy/npy.h"
#include "core/formats/numpy/npz.h"
#include "core/formats/safetensors/safetensors.h"
#include "core/formats/torch/pt_file.h"

namespace dumpscope {
namespace {

class ArrayFormat final : public DumpFormat {
public:
    std::string_view name() const override { return "arrays"; }
    Message description() const override { return Message("plain .npy, .npz, .pt and .safetensors files"); }

    std::optional<DumpFile> recognise(std::string_view fileName) const override {
        std::optional<FileEncoding> encoding = arrayEncodingOf(fileName);
        if (stemOf(fileName, ".npz")) {
            encoding = FileEncoding::Npz;
        } else if (stemOf(fileName, ".safetensors")) {
            encoding = FileEncoding::Safetensors;
        }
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

    Result<NamedArrays> readArrays(const File& file, const DumpFile& named) const override {
        if (named.encoding == FileEncoding::Npz) {
            return numpy::readNpz(file);
        }
        if (named.encoding == FileEncoding::Safetensors) {
            return safetensors::readArrays(file);
        }
        return torch::readPtArrays(file);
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
        if (encoding != FileEncoding::Npy && encoding != FileEncoding::Pt) {
            return file;
        }
        std::string_view name = stem;
        const std::string_view timeField = takeLast(name, '.');
        if (timeField.size() == kTimeDigits && name.find('.') != std::string_view::npos) {
            const auto time = parseNumber<std::uint64_t>(timeField);
            if (const auto slot = parseNumber<std::uint32_t>(takeLast(name, '.')); slot && time) {
                file.parts = {.op = {.name = name, .time = *time}, .slot = *slot};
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

Result<File> withArrayUnpacked(File file, std::uint64_t offset, std::uint64_t size) {
    if (offset < kFirstPackedOffset) {
        return file;
    }
    return numpy::unpackArray(file, offset, size);
}

std::optional<FileEncoding> arrayEncodingOf(std::string_view fileName) {
    if (stemOf(fileName, ".npy")) {
        return FileEncoding::Npy;
    }
    return stemOf(fileName, ".pt") ? std::optional(FileEncoding::Pt) : std::nullopt;
}

} // namespace dumpscope
