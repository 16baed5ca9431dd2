#include "core/source/folder/dump_file.h"

#include "core/base/text.h"
#include "core/formats/numpy/npy.h"

namespace dumpscope {
namespace {

/// Reference data for the vendor's comparison is named `<name>.<output>.<microseconds>`.
DumpFileName plainArray(FileKind kind, std::string_view stem) {
    DumpFileName file{kind, Naming::Plain, {.op = {.name = stem}}};
    const std::vector<std::string_view> fields = split(stem, '.');
    if (fields.size() >= 3 && fields.back().size() == 16) {
        const auto time = parseNumber<std::uint64_t>(fields.back());
        const std::string_view slotField = fields[fields.size() - 2];
        if (const auto slot = parseNumber<std::uint32_t>(slotField); slot && time) {
            file.parts = {.op = {.name = {stem.data(), slotField.data() - 1}, .time = *time}, .slot = *slot};
        }
    }
    return file;
}

DumpFileName classifyTable(std::string_view stem) {
    if (equalsIgnoringCase(stem, "statistic")) {
        return {FileKind::StepStatistics};
    }
    const auto op = cann::parseFileName(stem);
    return op && op->hasDeviceTime ? DumpFileName{.kind = FileKind::OperatorStatistics, .parts = {*op}}
                                   : DumpFileName();
}

DumpFileName classifyJson(std::string_view stem) {
    if (equalsIgnoringCase(stem, "dump") || equalsIgnoringCase(stem, "debug")) {
        return {FileKind::MsprobeIndex};
    }
    const auto name = mindspore::parseTensorFileName(stem);
    return name && name->op.isOverflowRecord() ? DumpFileName{.kind = FileKind::OverflowJson, .parts = *name}
                                               : DumpFileName();
}

DumpFileName classifyRaw(std::string_view stem) {
    if (const auto name = mindspore::parseTensorFileName(stem); name && !name->typeName.empty()) {
        return {.kind = FileKind::Raw, .parts = *name};
    }
    return {};
}

} // namespace

DumpFileName classify(std::string_view name) {
    const std::string_view extension = afterLast(name, '.');
    const std::string_view stem = name.substr(0, name.rfind('.'));
    const auto is = [&](std::string_view known) { return stem != name && equalsIgnoringCase(extension, known); };
    if (is("npy") || is("pt")) {
        const FileKind kind = is("npy") ? FileKind::Npy : FileKind::Pt;
        const auto parts = mindspore::parseTensorFileName(stem);
        if (parts && parts->op.isOverflowRecord()) {
            return {};
        }
        return parts ? DumpFileName{.kind = kind, .parts = *parts} : plainArray(kind, stem);
    }
    if (is("csv")) {
        return classifyTable(stem);
    }
    if (is("json")) {
        return classifyJson(stem);
    }
    if (is("bin")) {
        const auto old = mindspore::parseOldFileName(stem);
        return old ? DumpFileName{FileKind::Raw, Naming::OldMindSpore, *old} : classifyRaw(stem);
    }
    if (const auto op = cann::parseFileName(name)) {
        return {.kind = op->isOverflowRecord() ? FileKind::OverflowRecord : FileKind::Container, .parts = {*op}};
    }
    return classifyRaw(name);
}

DumpFileName classifyByContent(const std::string& path, std::string_view name) {
    const std::string extension = lowerCase(afterLast(name, '.'));
    if (extension == "csv" || extension == "json") {
        return {extension == "csv" ? FileKind::StepStatistics : FileKind::MsprobeIndex};
    }
    Buffer scratch;
    const Result<File> file = File::open(path);
    const Bytes head =
        file ? file->view(0, std::min<std::uint64_t>(file->size(), 8), scratch).value_or(Bytes()) : Bytes();
    if (numpy::startsLikeNpy(head) || asText(head).starts_with("PK")) {
        return plainArray(numpy::startsLikeNpy(head) ? FileKind::Npy : FileKind::Pt, name);
    }
    return {FileKind::Container, Naming::Plain, {.op = {.name = name}}};
}

} // namespace dumpscope
