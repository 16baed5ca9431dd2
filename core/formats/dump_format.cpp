#include "core/formats/dump_format.h"

#include "core/formats/numpy/npy.h"
#include "core/formats/torch/pt_file.h"
#include "core/ops/names.h"

// What a format does unless it says otherwise.
namespace dumpscope {

std::string DumpFormat::folderBeside(const std::string& /*chosenPath*/) const {
    return {};
}

bool DumpFormat::place(FolderPath& /*placement*/, const DumpFile& /*sample*/) const {
    return false;
}

std::map<std::int64_t, Folder> DumpFormat::splitIntoSteps(Folder& /*folder*/) const {
    return {};
}

std::vector<std::string> DumpFormat::sideFiles(const PlacedFolder& /*folder*/) const {
    return {};
}

Result<std::vector<std::string>> DumpFormat::launchOrder(const PlacedFolder& /*folder*/) const {
    return {};
}

Result<std::optional<std::vector<std::int64_t>>> DumpFormat::stepHistory(const PlacedFolder& /*folder*/) const {
    return {};
}

std::optional<Error> DumpFormat::findSampling(const PlacedFolder& /*folder*/) const {
    return std::nullopt;
}

std::vector<Message> DumpFormat::findLimits(const PlacedFolder& /*folder*/) const {
    return {};
}

void DumpFormat::planCalls(std::vector<const PlannedFile*>& /*files*/, Plan& /*plan*/,
                           const PlanContext& /*context*/) const {}

void DumpFormat::nameOperator(const DumpFile& file, Execution& execution, StringPool& strings) const {
    execution.name = strings.intern(file.parts.op.name);
    execution.type = strings.intern(file.parts.op.type);
}

ExecutionReader DumpFormat::newExecutionReader() const {
    return {};
}

Result<StoredArray> DumpFormat::readTensor(const File& file, const DumpFile& named) const {
    return named.encoding == FileEncoding::Npy ? numpy::readNpyHeader(file) : torch::readPtHeader(file);
}

std::string DumpFormat::readLink(const File& /*file*/) const {
    return {};
}

Result<NamedArrays> DumpFormat::readArrays(const File& /*file*/, const DumpFile& /*named*/) const {
    return {};
}

Result<std::vector<OverflowReport>> DumpFormat::readOverflow(const File& /*file*/, const DumpFile& /*named*/) const {
    return {};
}

void DumpFormat::locate(std::span<Execution* const> executions, StringPool& strings) const {
    std::vector<std::string> modules;
    modules.reserve(executions.size());
    for (Execution* execution : executions) {
        execution->pass = passOfKernel(strings[execution->name]);
        strings.prefetch(modules.emplace_back(moduleOfKernel(strings[execution->name])));
    }
    for (std::size_t i = 0; i < executions.size(); ++i) {
        executions[i]->module = strings.intern(modules[i]);
    }
}

bool DumpFormat::wrote(std::string_view /*operatorName*/, std::string_view fileName) const {
    return recogniseFile(fileName).format == this;
}

} // namespace dumpscope
