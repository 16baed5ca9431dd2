#include "core/compare/comparison.h"
#include "core/formats/msprobe/schedule.h"
#include "core/report/compare_text.h"
#include "tests/support/archive_files.h"
#include "tests/support/dump_files.h"
#include "tests/support/executions.h"
#include "tests/support/pt_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <numeric>
#include <random>

namespace dumpscope::test {
namespace {

using msprobe::Schedule;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CallOrder : public testing::Test {
protected:
    /// Each file is older than the one before, so times say the opposite of the truth.
    void save(std::string_view name, const std::vector<float>& values) {
        const auto count = static_cast<std::int64_t>(values.size());
        const std::string path = folder.write(fmt::format("step0/rank0/dump_tensor_data/{}.pt", name),
                                              ptFile("FloatStorage", bytesOf(values), count, {count}, {}));
        m_time -= std::chrono::seconds(10);
        std::filesystem::last_write_time(path, m_time);
    }

    void call(const std::string& key, const std::vector<float>& input, const std::vector<float>& output) {
        save(key + ".input.0", input);
        save(key + ".output.0", output);
    }

    static std::string tensor(std::string_view max) {
        return fmt::format(
            R"([{{"dtype": "torch.float32", "shape": [2], "Max": {}, "Min": -1, "requires_grad": false}}])", max);
    }

    static std::string entry(std::string_view key, std::string_view input, std::string_view output) {
        return fmt::format(R"("{}": {{"input_args": {}, "output": {}}})", key, tensor(input), tensor(output));
    }

    void list(const std::vector<std::string>& entries) const {
        folder.write("step0/rank0/dump.json",
                     fmt::format(R"({{"task": "tensor", "data": {{{}}}}})", fmt::join(entries, ",")));
    }

    static std::vector<bool> unknown(const Catalog& catalog) {
        return forExecutions(catalog, [](const TensorView& t) { return t.execution().hasUnknownOrder; });
    }

    TempFolder folder;

private:
    std::filesystem::file_time_type m_time = std::filesystem::file_time_type::clock::now();
};

TEST_F(CallOrder, UnlistedFilesFollowTheirValuesAndNotTheirTimesOrNames) {
    list({entry("Torch.zz.0.forward", "1", "2")});
    call("Torch.sub.0.forward", {1, 2}, {0, 3});
    call("Torch.div.0.forward", {3, 0}, {4, 5});
    call("Torch.abs.0.forward", {4, 5}, {6, NAN});
    call("Torch.abs.0.backward", {1, 1}, {7, 8});
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(executionNames(catalog), ElementsAre("Torch.zz.0.forward", "Torch.sub.0.forward", "Torch.div.0.forward",
                                                     "Torch.abs.0.forward", "Torch.abs.0.backward"));
    EXPECT_THAT(unknown(catalog), Each(false));
    EXPECT_THAT(problemTexts(catalog), IsEmpty());
    EXPECT_THAT(limitTexts(catalog), IsEmpty());
}

TEST_F(CallOrder, LargeTensorsAreLinkedToo) {
    std::vector<float> values(100'000);
    std::iota(values.begin(), values.end(), 0);
    call("Torch.repeat.0.forward", {1, 2}, values);
    call("Torch.mean.0.forward", values, {3, 4});
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(executionNames(catalog), ElementsAre("Torch.repeat.0.forward", "Torch.mean.0.forward"));
    EXPECT_THAT(unknown(catalog), Each(false));
}

TEST_F(CallOrder, TwoOriginsThatNothingOrdersAreAGap) {
    call("Torch.log.0.forward", {-1, 2}, {NAN, 1});
    call("Torch.exp.0.forward", {900, 2}, {INFINITY, 7});
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(unknown(catalog), Each(true));
    ASSERT_THAT(problemTexts(catalog), ElementsAre(HasSubstr("2 calls may be the first")));
    EXPECT_EQ(catalog.problems().front().kind, ProblemKind::Unordered);

    folder.write("step0/rank0/stack.json",
                 R"({"0": [["Torch.log.0.forward"], []], "1": [["Torch.exp.0.forward"], []]})");
    const Catalog withStacks = openDump(folder.path());
    EXPECT_THAT(executionNames(withStacks), ElementsAre("Torch.log.0.forward", "Torch.exp.0.forward"));
    EXPECT_THAT(problemTexts(withStacks), IsEmpty());
}

TEST_F(CallOrder, AComparisonNamesNoFirstAmongCallsThatNothingOrders) {
    call("Torch.foo.0.forward", {1, 2}, {3, 4});
    call("Torch.bar.0.forward", {5, 6}, {7, 8});
    const TempFolder reference;
    for (const PackedEntry& file : entriesBelow(folder.path())) {
        reference.write(file.path, file.content);
    }
    const auto headline = [&] {
        return headlineOf(must(compareRuns({{openDump(folder.path())}, {openDump(reference.path())}}, {})));
    };
    call("Torch.foo.0.forward", {1, 2}, {3, 40});
    EXPECT_THAT(headline(), testing::StartsWith("First divergence in Torch.foo.0.forward"));
    call("Torch.bar.0.forward", {5, 6}, {7, 80});
    EXPECT_EQ(headline(), "The runs differ, but the dump does not record which operator differed first");
}

TEST_F(CallOrder, BadValuesThatArriveAtTwoCallsThatNothingOrdersAreAGap) {
    call("Torch.abs.0.forward", {NAN, 2}, {NAN, 3});
    call("Torch.neg.0.forward", {NAN, 4}, {NAN, 5});
    call("Torch.neg.1.forward", {NAN, 6}, {NAN, 7});
    EXPECT_THAT(problemTexts(openDump(folder.path())), ElementsAre(HasSubstr("2 calls may be the first")));
}

TEST_F(CallOrder, WithoutALinkTheCallWithBadInputsComesLast) {
    call("Torch.abs.0.forward", {NAN, 5, 6}, {NAN, 5, 7});
    call("Torch.log.0.forward", {-1, 2}, {NAN, 1});
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(executionNames(catalog), ElementsAre("Torch.log.0.forward", "Torch.abs.0.forward"));
    EXPECT_THAT(problemTexts(catalog), IsEmpty());
    EXPECT_THAT(limitTexts(catalog), ElementsAre(HasSubstr("inferred from the data flow")));
}

TEST_F(CallOrder, AModuleThatWasListedHalfWayIsOneCallAfterItsChildren) {
    list({R"("Module.block.Block.forward.0": {"input_args": [{"dtype": "torch.float32", "shape": [2],
             "data_name": "Module.block.Block.forward.0.input.0.pt"}]})"});
    call("Module.block.Block.forward.0", {1, 2}, {5, 6});
    call("Module.block.up.Linear.forward.0", {1, 2}, {3, 4});
    call("Module.block.down.Linear.forward.0", {3, 4}, {5, 6});
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(executionNames(catalog),
                ElementsAre("Module.block.up.Linear.forward.0", "Module.block.down.Linear.forward.0",
                            "Module.block.Block.forward.0"));
    EXPECT_EQ(catalog.size(), 6);
    EXPECT_EQ(catalog[TensorId(0)].scope(), "Module.block.Block.forward.0");
}

TEST_F(CallOrder, SortedKeysAreOrderedAgain) {
    list({entry("Torch.add.0.forward", "Infinity", "NaN"), entry("Torch.exp.0.forward", "90", "Infinity"),
          entry("Torch.mul.0.forward", "9", "90")});
    EXPECT_THAT(executionNames(openDump(folder.path())),
                ElementsAre("Torch.mul.0.forward", "Torch.exp.0.forward", "Torch.add.0.forward"));
}

TEST_F(CallOrder, KeysThatHappenToBeSortedAreTrustedUnlessTheWholeFileIs) {
    const std::vector entries{entry("Torch.add.0.forward", "1", "2"), entry("Torch.exp.0.forward", "3", "4")};
    list(entries);
    EXPECT_THAT(unknown(openDump(folder.path())), Each(false));
    folder.write("step0/rank0/dump.json",
                 fmt::format(R"({{"data": {{{}}}, "task": "tensor"}})", fmt::join(entries, ",")));
    EXPECT_THAT(unknown(openDump(folder.path())), Each(true));
}

TEST_F(CallOrder, TheFilesOfACapturedGraphNeedNoList) {
    call("Module.__root__.Net.7", {1, 2}, {5, 6});
    call("Module.layer.0.output.Dense.7", {1, 2}, {3, 4});
    save("Module.head.Linear.7.input_kwargs.x", {3, 4});
    save("Module.head.Linear.7.output", {5, 6});
    const Catalog catalog = openDump(folder.path());
    EXPECT_THAT(executionNames(catalog), ElementsAre("Module.layer.0.output.Dense.forward.0",
                                                     "Module.head.Linear.forward.0", "Module.__root__.Net.forward.0"));
    EXPECT_THAT(forExecutions(catalog, &TensorView::module), ElementsAre("layer.0.output", "head", ""));
    EXPECT_THAT(forExecutions(catalog, &TensorView::argument),
                ElementsAre("input_args.0", "input_kwargs.x", "input_args.0"));
}

TEST(Schedule, AnEventIsForcedExactlyIfAPathJoinsItToEveryOther) {
    constexpr Schedule::Event kEvents = 7;
    std::mt19937 random(16);
    for (int round = 0; round < 300; ++round) {
        Schedule schedule;
        std::vector<std::vector<bool>> leadsTo(kEvents, std::vector<bool>(kEvents));
        for (Schedule::Event later = 0; later < kEvents; ++later) {
            schedule.addEvent(random(), 0);
            leadsTo[later][later] = true;
            for (Schedule::Event earlier = 0; earlier < later; ++earlier) {
                if (random() % 2 == 0) {
                    continue;
                }
                schedule.require(earlier, later, Schedule::Evidence::Certain);
                for (std::vector<bool>& from : leadsTo) {
                    from[later] = from[later] || from[earlier];
                }
            }
        }
        const std::vector<Schedule::Event> order = schedule.run();
        const std::vector<bool> isForced = schedule.findForced(order);
        for (std::size_t at = 0; at < kEvents; ++at) {
            const Schedule::Event event = order[at];
            const auto isJoined = [&](Schedule::Event other) { return leadsTo[event][other] || leadsTo[other][event]; };
            ASSERT_EQ(isForced[event], std::ranges::all_of(order, isJoined)) << round;
            ASSERT_TRUE(
                std::ranges::none_of(std::span(order).first(at), [&](auto e) -> bool { return leadsTo[event][e]; }));
        }
    }
}

TEST(Schedule, ContradictionsStillGiveEveryEvent) {
    Schedule schedule;
    const std::vector events{schedule.addEvent(0, 0), schedule.addEvent(1, 1), schedule.addEvent(2, 2)};
    schedule.require(0, 1, Schedule::Evidence::Certain);
    schedule.require(1, 0, Schedule::Evidence::Certain);
    schedule.requireAny(std::span(events).last(1), std::span(events).last(1), Schedule::Evidence::Likely);
    EXPECT_THAT(schedule.run(), testing::UnorderedElementsAreArray(events));
}

} // namespace
} // namespace dumpscope::test
