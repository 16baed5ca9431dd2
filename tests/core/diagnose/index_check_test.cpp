#include "core/diagnose/diagnosis.h"
#include "core/diagnose/index_check.h"
#include "tests/support/run_writer.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

namespace dumpscope::test {
namespace {

StoredTensor indexTensor(const std::vector<std::int32_t>& values, const Shape& shape) {
    return {Direction::Input, {.type = ElementType::Int32, .shape = shape}, bytesOf(values)};
}

/// "axis extent position" of the fault in the only execution of a dump, or "none".
std::string indexFaultIn(const TempFolder& folder) {
    const Catalog catalog = openDump(folder.path());
    const std::optional<IndexFault> fault = checkIndices(catalog[TensorId(0)].siblings());
    if (!fault) {
        return "none";
    }
    return fmt::format("{} {} {}", fault->isFlat ? "flat" : std::to_string(fault->axis), fault->extent,
                       findBadIndex(catalog[fault->indices], *fault, {}).value_or(-1));
}

std::string indexFaultOf(std::string_view op, const std::vector<StoredTensor>& tensors) {
    RunWriter run;
    run.add(op, tensors);
    return indexFaultIn(run.folder);
}

/// For a PyTorch call on a table of 2×8, with statistics only.
std::string indexFaultOfCall(std::string_view name, std::string_view indices) {
    const TempFolder folder;
    folder.write("step0/rank0/dump.json",
                 fmt::format(R"({{"task": "statistics", "level": "L1", "framework": "pytorch", "data": {{
"{}.0.forward": {{"input_args": [{{"type": "torch.Tensor", "dtype": "torch.float32", "shape": [2, 8],
"Max": 2, "Min": 1, "Mean": 1.5, "Norm": 6}}, {}], "output": []}}}}}})",
                             name, indices));
    return indexFaultIn(folder);
}

std::string recordedIndices(int max, std::string_view type = "int64") {
    return fmt::format(R"({{"type": "torch.Tensor", "dtype": "torch.{}", "shape": [3, 2], "Max": {}, "Min": 0}})", type,
                       max);
}

TEST(IndexCheck, ExplainsAFaultWhoseFileIsGoneSinceItWasTraced) {
    RunWriter run;
    run.add("GatherNd", {in(std::vector<double>(16, 1), {2, 8}), indexTensor({1, 7, 2, 0}, {2, 2})});
    const Catalog catalog = openDump(run.folder.path());
    const std::shared_ptr<const Trace> trace = must(traceOf(catalog, nullptr, {}));
    std::filesystem::remove(catalog[TensorId(1)].path());

    const Diagnosis diagnosis = must(diagnose(catalog, {}, trace));
    ASSERT_EQ(diagnosis.findings.size(), 1);
    ASSERT_TRUE(diagnosis.findings.front().evidence.indexFault);
    EXPECT_EQ(diagnosis.findings.front().evidence.indexFault->extent, 2);
}

TEST(IndexCheck, HoldsEachCoordinateAgainstItsOwnAxis) {
    const StoredTensor table = in(std::vector<double>(48, 1), {2, 8, 3});
    for (const char* op : {"GatherNd", "ScatterNdUpdate", "TensorScatterAdd"}) {
        EXPECT_EQ(indexFaultOf(op, {table, indexTensor({1, 7, -2, -8}, {2, 2})}), "none") << op;
        EXPECT_EQ(indexFaultOf(op, {table, indexTensor({1, 7, 2, 0}, {2, 2})}), "0 2 2") << op;
        EXPECT_EQ(indexFaultOf(op, {table, indexTensor({1, 7, 0, 8}, {2, 2})}), "1 8 3") << op;
        EXPECT_EQ(indexFaultOf(op, {table, indexTensor({1, 7, -4}, {3})}), "2 3 2") << op;
    }
}

TEST(IndexCheck, TakesTheOutputOfScatterNdAsItsTable) {
    const StoredTensor result = out(std::vector<double>(16, 1), {2, 8});
    EXPECT_EQ(indexFaultOf("ScatterNd", {indexTensor({1, 7}, {1, 2}), in({1}), result}), "none");
    EXPECT_EQ(indexFaultOf("ScatterNd", {indexTensor({2, 7}, {1, 2}), in({1}), result}), "0 2 0");
    EXPECT_EQ(indexFaultOf("ScatterNd", {indexTensor({2, 7}, {1, 2}), in({1})}), "none");
}

TEST(IndexCheck, BlamesOnlyWhatStatisticsProve) {
    EXPECT_EQ(indexFaultOfCall("NPU.npu_scatter_nd_update", recordedIndices(7)), "none");
    EXPECT_EQ(indexFaultOfCall("NPU.npu_scatter_nd_update", recordedIndices(8)), "1 8 -1");
    EXPECT_EQ(indexFaultOfCall("Torch.take", recordedIndices(15)), "none");
    EXPECT_EQ(indexFaultOfCall("Torch.take", recordedIndices(16)), "flat 16 -1");
    const auto list = [](const std::string& first, int max) {
        return fmt::format("[{}, {}]", first, recordedIndices(max));
    };
    EXPECT_EQ(indexFaultOfCall("Tensor.index_put_", list(recordedIndices(1), 7)), "none");
    EXPECT_EQ(indexFaultOfCall("Tensor.index_put_", list(recordedIndices(2), 7)), "0 2 -1");
    EXPECT_EQ(indexFaultOfCall("Tensor.index_put_", list("null", 8)), "1 8 -1");
    EXPECT_EQ(indexFaultOfCall("Tensor.index_put_", list(recordedIndices(1, "bool"), 8)), "none");
}

} // namespace
} // namespace dumpscope::test
