#include "core/formats/cann/kernel_description.h"
#include "core/formats/cann/overflow_record.h"
#include "tests/support/mutations.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

#include <map>

namespace dumpscope::test {
namespace {

using namespace cann;
using testing::ElementsAre;
using testing::HasSubstr;
using Events = std::vector<OverflowEvent>;

/// Zeros, with 64-bit words at the given offsets.
std::string record(std::size_t size, const std::map<std::size_t, std::uint64_t>& words) {
    std::string bytes(size, '\0');
    for (const auto& [offset, word] : words) {
        std::memcpy(bytes.data() + offset, &word, sizeof word);
    }
    return bytes;
}

Result<Events> decode(const std::string& bytes) {
    return decodeOverflowRecord(asBytes(bytes));
}

const std::string kVectorRecord =
    record(136, {{0, 0x1'5A5A5A5A}, {8, 0x1'00000001}, {32, 4}, {40, 9}, {56, 2}, {64, 65535}, {104, 0x20}, {128, 1}});
const std::string kVectorJson = R"({"magic": "0x5a5a5a5a", "version": 1, "acc_list": {"valid": 1, "acc_type": "AIV",
    "data": {"stream_id": 4, "task_id": 9, "context_id": 2, "thread_id": 65535, "status": [32, 0, 0, 1]}}})";
const std::string kKernel = R"({"kernelName": "Gather_1", "opParaSize": 32, "workspace": {"num": 1, "size": [64]},
    "supportInfo": {"outputs": [{"name": "y", "dtype": "bfloat16"}], "inputs": [null, [{"name": "i", "dtype": "int64"}]]}})";

std::vector<std::string> linesOf(const Result<Events>& events) {
    std::vector<std::string> lines;
    for (const OverflowEvent& event : must(events)) {
        lines.push_back(
            fmt::format("{}: {}; stream {}, task {}", event.unit.text(), event.cause.text(), event.stream, event.task));
    }
    return lines;
}

TEST(OverflowRecord, TheFixedFormGivesEachUnitThatFlagged) {
    const auto events =
        decode(record(2048, {{8, 99}, {264, 5}, {272, 6}, {1040, 0x21}, {136, 7}, {144, 8}, {768, 0x30000}}));
    EXPECT_THAT(linesOf(events),
                ElementsAre("AI Core: floating-point arithmetic overflowed; unknown status bits 0x1; stream 5, task 6",
                            "L2 Atomic Add: the source of an atomic add is NaN; stream 7, task 8"));
    EXPECT_EQ(must(decodeOverflowJson(R"({"L2 Atomic Add": {"stream_id": 7, "task_id": 8, "status": 196608},
        "DHA Atomic Add": {"stream_id": 99, "status": 0}, "AI Core": {"stream_id": 5, "task_id": 6, "status": 33}})")),
              must(events));
    EXPECT_EQ(must(decode(record(2048, {{512, 0xA00}}))).at(0).cause.text(), "an atomic add underflowed");
    EXPECT_EQ(must(decode(record(2048, {{512, 0xE00}}))).at(0).cause.text(), "unknown status 0xe00");
    EXPECT_EQ(must(decode(record(2048, {{512, 0x100}}))).at(0).cause.text(), "unknown status 0x100");
    EXPECT_EQ(must(decode(record(2048, {}))), Events());
}

TEST(OverflowRecord, TheTaggedFormHasFieldsByUnit) {
    const Events vector = must(decode(kVectorRecord));
    ASSERT_THAT(linesOf(vector), ElementsAre("AI Vector Core: status 0x20, 0x0, 0x0, 0x1 (on older chips this means: "
                                             "floating-point arithmetic overflowed); stream 4, task 9"));
    EXPECT_EQ(vector[0].context, 2U);
    EXPECT_EQ(vector[0].thread, std::nullopt);
    EXPECT_EQ(must(decodeOverflowJson(kVectorJson)), vector);
    const Events cpu =
        must(decode(record(88, {{0, 0x5A5A5A5A}, {8, 0x2'00000001}, {56, 65535}, {64, 7}, {72, 3}, {80, 0x20}})));
    ASSERT_THAT(linesOf(cpu), ElementsAre("AI CPU: status 0x20; stream 0, task 0"));
    EXPECT_EQ(cpu[0].context, std::nullopt);
    EXPECT_EQ(cpu[0].thread, 3U);
    EXPECT_EQ(must(decode(record(104, {{0, 0x5A5A5A5A}, {8, 0x3'00000001}, {88, 5}}))), Events());
}

TEST(OverflowRecord, SaysWhyARecordCannotBeDecoded) {
    EXPECT_THAT(errorOf(decode(record(100, {}))), HasSubstr("must have 2048"));
    EXPECT_THAT(errorOf(decode(record(200, {{0, 0x5A5A5A5A}, {8, 0x9'00000001}}))), HasSubstr("unknown unit"));
    EXPECT_THAT(errorOf(decodeOverflowJson("{}")), HasSubstr("not a decoded overflow record"));
    EXPECT_THAT(errorOf(decodeOverflowJson(R"({"AI Core": {"status": 8}})")), HasSubstr("stream_id"));
    EXPECT_THAT(errorOf(decodeOverflowJson(R"({"DHA Atomic Add": {"model_id": 1515870810, "status": 0}})")),
                HasSubstr("its status is lost"));
}

TEST(OverflowRecord, DamageGivesAnErrorOrAtMostOneEvent) {
    for (std::size_t size = 0; size < kVectorRecord.size(); ++size) {
        EXPECT_FALSE(decode(kVectorRecord.substr(0, size))) << size;
    }
    for (const std::string& bytes : mutations(kVectorRecord)) {
        EXPECT_LE(decode(bytes).value_or(Events()).size(), 1);
    }
    for (const std::string& text : mutations(kVectorJson)) {
        EXPECT_LE(decodeOverflowJson(text).value_or(Events()).size(), 1);
    }
}

TEST(KernelDescriptionFile, ListsInputsThenOutputs) {
    const TempFolder folder;
    const KernelDescription kernel = readKernelDescription(folder.write("k.json", kKernel)).value();
    EXPECT_EQ(kernel.kernelName, "Gather_1");
    EXPECT_EQ(kernel.arguments, (std::vector<KernelArgument>{
                                    {}, {"i", ElementType::Int64}, {"y", ElementType::BFloat16, Direction::Output}}));
    EXPECT_EQ(kernel.workspaces, 1);
    EXPECT_FALSE(readKernelDescription(folder.write("k.json", kVectorJson)));
    EXPECT_FALSE(readKernelDescription(folder / "missing.json"));
    for (const std::string& text : mutations(kKernel, 200)) {
        const auto damaged = readKernelDescription(folder.write("k.json", text));
        EXPECT_TRUE(!damaged || text.find(R"("kernelName")") != std::string::npos);
    }
}

} // namespace
} // namespace dumpscope::test
