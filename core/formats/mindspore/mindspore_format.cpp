#include "core/formats/mindspore/mindspore_format.h"

#include "core/formats/array_format.h"
#include "core/formats/cann/overflow_record.h"
#include "core/formats/json.h"
#include "core/formats/mindspore/execution_order.h"
#include "core/formats/mindspore/file_name.h"

namespace dumpscope::mindspore {
namespace {

std::string launchOrderFile(const PlacedFolder& folder) {
    return fmt::format("{}/execution_order/ms_execution_order_graph_{}.csv", folder.rankFolder,
                       folder.graph.value_or(0));
}

/// The copy of the configuration that the run was given.
std::string configurationFile(const PlacedFolder& folder) {
    return folder.rankFolder + "/.dump_metadata/data_dump.json";
}

Result<rapidjson::Document> readSmallJson(const std::string& path) {
    return readFile(path, 16 * kMiB).and_then(parseJson);
}

bool ranOnGpu(const PlacedFolder& folder) {
    const Result<rapidjson::Document> context = readSmallJson(folder.rankFolder + "/.dump_metadata/config.json");
    return context && stringMember(*context, "device_target") == "GPU";
}

/// `rank_<r>/<net>/<graph>/<step>`, or in 1.2 `device_<id>/<net>_graph_<g>[/<g>/<step>]`.
bool placeWhole(FolderPath& path) {
    const bool endsInStep = numberOf(path.back()) || path.back() == "constants";
    if (path.back(3).starts_with("rank_") && numberOf(path.back(1)) && endsInStep) {
        path.step = numberOf(path.pop());
        path.graph = numberOf(path.pop());
        path.runSuffix = "/" + std::string(path.pop());
        return true;
    }
    constexpr std::string_view kGraph = "_graph_";
    for (const std::size_t below : {0, 1, 2}) {
        const std::size_t mark = path.back(below).rfind(kGraph);
        if (mark != std::string_view::npos && path.back(below + 1).starts_with("device_")) {
            path.graph = numberOf(path.back(below).substr(mark + kGraph.size()));
            path.step = below == 2 ? numberOf(path.back()) : std::nullopt;
            for (std::size_t i = 0; i <= below; ++i) {
                path.pop();
            }
            return true;
        }
    }
    return false;
}

Result<StoredArray> readRaw(const File& file, const TensorFileName& name) {
    TensorSpec spec = rawSpec(name, file.size());
    const std::optional<Shape>& shape = spec.shape ? spec.shape : spec.logicalShape;
    const std::uint64_t needed = shape ? storedBytes(spec.type, elementCount(*shape).value_or(0)) : 1;
    if (file.size() < needed) {
        return file.fail(Message("the file is cut off: it has {} bytes, and needs {}", file.size(), needed));
    }
    return StoredArray{std::move(spec)};
}

class MindSporeFormat final : public DumpFormat {
public:
    std::string_view name() const override { return "mindspore"; }
    Message description() const override { return Message("MindSpore's .npy, .bin and statistic.csv files"); }

    std::optional<DumpFile> recognise(std::string_view fileName) const override {
        const std::string_view stem = fileName.substr(0, fileName.rfind('.'));
        if (const std::optional<FileEncoding> encoding = arrayEncodingOf(fileName)) {
            const std::optional<TensorFileName> parts = parseTensorFileName(stem);
            // A converted overflow record is no tensor.
            return parts && cann::isOverflowRecord(parts->op) ? DumpFile() : fileOf(parts, FileKind::Tensor, *encoding);
        }
        if (stemOf(fileName, ".csv")) {
            return equalsIgnoringCase(stem, "statistic") ? recogniseChosen(fileName, {}) : std::nullopt;
        }
        if (stemOf(fileName, ".json")) {
            const std::optional<TensorFileName> parts = parseTensorFileName(stem);
            const bool isRecord = parts && cann::isOverflowRecord(parts->op);
            return isRecord ? fileOf(parts, FileKind::Overflow, FileEncoding::Json) : std::nullopt;
        }
        const bool isBin = stemOf(fileName, ".bin").has_value();
        std::optional<TensorFileName> parts = isBin ? parseOldFileName(stem) : std::nullopt;
        if (!parts) {
            parts = parseTensorFileName(isBin ? stem : fileName);
        }
        return parts && !parts->typeName.empty() ? fileOf(parts, FileKind::Tensor, FileEncoding::Raw) : std::nullopt;
    }

    std::optional<DumpFile> recogniseChosen(std::string_view fileName, Bytes /*head*/) const override {
        if (!stemOf(fileName, ".csv")) {
            return std::nullopt;
        }
        return DumpFile{.format = this, .kind = FileKind::StepStatistics};
    }

    bool place(FolderPath& placement, const DumpFile& /*sample*/) const override { return placeWhole(placement); }

    std::vector<std::string> sideFiles(const PlacedFolder& folder) const override {
        if (folder.rankFolder.empty()) {
            return {};
        }
        return {launchOrderFile(folder), configurationFile(folder)};
    }

    Result<std::vector<std::string>> launchOrder(const PlacedFolder& folder) const override {
        if (folder.rankFolder.empty() || !stampOf(launchOrderFile(folder))) {
            return {};
        }
        return readExecutionOrder(launchOrderFile(folder));
    }

    Result<std::optional<std::vector<std::int64_t>>> stepHistory(const PlacedFolder& folder) const override {
        const std::string path = fmt::format("{}/execution_order/ms_global_execution_order_graph_{}.csv",
                                             folder.rankFolder, folder.graph.value_or(0));
        if (folder.rankFolder.empty() || !stampOf(path)) {
            return {};
        }
        return readGraphHistory(path);
    }

    std::optional<Error> findSampling(const PlacedFolder& folder) const override {
        constexpr std::uint64_t kDefaultSampleSize = 100;
        const std::string path = configurationFile(folder);
        if (!stampOf(path)) {
            return std::nullopt;
        }
        const Result<rapidjson::Document> configuration = readSmallJson(path);
        if (!configuration) {
            return Error{path, configuration.error().message};
        }
        const JsonValue& settings = jsonMember(*configuration, "e2e_dump_settings");
        // On a GPU the setting has no effect.
        if (unsignedMember(settings, "sample_mode") != 1U || ranOnGpu(folder)) {
            return std::nullopt;
        }
        return Error{.file = path,
                     .message = Message::plural("the dump is sampled: it has only the first {} element of each tensor",
                                                "the dump is sampled: it has only the first {} elements of each tensor",
                                                unsignedMember(settings, "sample_num").value_or(kDefaultSampleSize)),
                     .kind = ProblemKind::Sampled};
    }

    std::vector<Message> findLimits(const PlacedFolder& folder) const override {
        constexpr std::uint64_t kOnlyFailing = 4;
        const Result<rapidjson::Document> configuration = readSmallJson(configurationFile(folder));
        if (!configuration) {
            return {};
        }
        const JsonValue& settings = jsonMember(*configuration, "common_dump_settings");
        const std::uint64_t debugMode = unsignedMember(settings, "op_debug_mode").value_or(0);
        if (debugMode == kOnlyFailing) {
            return {Message("the configuration asks only for an operator that fails")};
        }
        if (debugMode != 0) {
            return {Message("the configuration asks only for operators that overflow")};
        }
        if (unsignedMember(settings, "dump_mode").value_or(0) != 0) {
            return {Message("the configuration asks only for chosen operators")};
        }
        return {};
    }

    void nameOperator(const DumpFile& file, Execution& execution, StringPool& strings) const override {
        // Only the names of release 1.2 and older lack a type.
        if (file.parts.op.hasDeviceTime || !file.parts.op.type.empty() || file.encoding != FileEncoding::Raw) {
            cann::nameLaunch(file.parts.op, execution, strings);
            return;
        }
        const auto [fullName, type] = oldOperatorName(file.parts.op.name);
        execution.name = strings.intern(fullName);
        execution.type = strings.intern(type);
    }

    Result<StoredArray> readTensor(const File& file, const DumpFile& named) const override {
        if (named.encoding == FileEncoding::Raw) {
            return readRaw(file, named.parts);
        }
        ASSIGN_OR_RETURN(StoredArray array, DumpFormat::readTensor(file, named));
        completeSpec(named.parts, array.spec);
        return array;
    }

    Result<std::vector<OverflowReport>> readOverflow(const File& file, const DumpFile& named) const override {
        return cann::readOverflowFile(file, named.encoding);
    }

    void locate(std::span<Execution* const> executions, StringPool& strings) const override {
        DumpFormat::locate(executions, strings);
        for (Execution* execution : executions) {
            execution->framework = Framework::MindSpore;
        }
    }

    const Meaning& meaningOf(const Execution& execution, const StringPool& strings) const override {
        return meaningOfKernel(strings[execution.type], Framework::MindSpore);
    }

private:
    std::optional<DumpFile> fileOf(const std::optional<TensorFileName>& parts, FileKind kind,
                                   FileEncoding encoding) const {
        if (!parts) {
            return std::nullopt;
        }
        return DumpFile{.format = this, .kind = kind, .encoding = encoding, .parts = *parts};
    }
};

} // namespace

const DumpFormat& format() {
    static const MindSporeFormat kFormat;
    return kFormat;
}

} // namespace dumpscope::mindspore
