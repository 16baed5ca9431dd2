#include "core/formats/msprobe/monitor_table.h"
#include "tests/support/dump_files.h"
#include "tests/support/executions.h"
#include "tests/support/monitor_files.h"
#include "tests/support/mutations.h"

#include <gmock/gmock.h>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Monitor : public testing::Test {
protected:
    void write(std::string_view name, std::string_view table) const {
        folder.write(fmt::format("Jan02_20-32-58-rank3-8a0b6e15/{}", name), table);
    }

    Catalog open() const { return openDump(folder.path()); }

    static std::vector<std::string> maxima(const Catalog& catalog) {
        std::vector<std::string> lines;
        catalog.forEach([&](const TensorView& t) {
            lines.push_back(
                fmt::format("{} {} {}", t.op(), directionName(t.io()), exactText(t.statistics().max().value())));
        });
        return lines;
    }

    TempFolder folder;
};

TEST_F(Monitor, AStepOfVersion1IsInTheOrderOfTraining) {
    write("actv_0-0.csv", "vpp_stage,name,step,micro_step,max\n"
                          "0,fc.input,0,0,1\n0,fc.output,0,0,2\n0,fc.input,0,1,3\n0,fc.output,0,1,4\n");
    write("actv_grad_0-0.csv", "vpp_stage,name,step,micro_step,max\n0,fc.input,0,0,5\n0,fc.output_1,0,0,6\n");
    for (const std::string_view kind : {"grad_reduced", "grad_unreduced", "param_origin", "param_updated", "exp_avg"}) {
        write(fmt::format("{}_0-0.csv", kind), "vpp_stage,name,step,max\n0,fc.weight,0,7\n");
    }
    const Catalog catalog = open();
    EXPECT_THAT(maxima(catalog),
                ElementsAre("fc.weight.param_origin output 7", "fc.weight.exp_avg output 7", "fc.forward input 1",
                            "fc.forward input 7", "fc.forward output 2", "fc.backward input 6", "fc.backward output 5",
                            "fc.forward input 3", "fc.forward output 4", "fc.weight.grad_unreduced output 7",
                            "fc.weight.grad_reduced output 7", "fc.weight.param_updated output 7"));
    EXPECT_THAT(forExecutions(catalog, &TensorView::module), testing::Each("fc"));
    EXPECT_EQ(placeText(catalog[TensorId(0)].place()), "step 0, rank 3");
}

TEST_F(Monitor, AModuleOfVersion2FollowsItsChildren) {
    folder.write("rank_1/module_step4-4.csv", "vpp_stage,step,module_name,scope,max\n"
                                              "-1,4,.input.0,forward,1\n-1,4,up.input.0,forward,1\n"
                                              "-1,4,up.output.0,forward,2\n-1,4,.output.0,forward,2\n"
                                              "-1,4,up.grad_input.0,backward,3\n-1,4,up.grad_output.0,backward,4\n");
    folder.write("rank_1/optimizer_step4-4.csv", "vpp_stage,step,module_name,scope,max\n-1,4,up.w.exp_avg,exp_avg,5\n");
    const Catalog catalog = open();
    EXPECT_THAT(maxima(catalog), ElementsAre("up.forward input 1", "up.forward output 2", "__root__.forward input 1",
                                             "__root__.forward output 2", "up.backward input 4", "up.backward output 3",
                                             "up.w.exp_avg output 5"));
    EXPECT_EQ(placeText(catalog[TensorId(0)].place()), "step 4, rank 1");
    EXPECT_EQ(catalog[TensorId(0)].scope(), "__root__.forward");
    EXPECT_EQ(catalog[TensorId(0)].statistics().recorded()->rounding, 0);
}

TEST_F(Monitor, AFileOfManyStepsGivesEachItsOwnRows) {
    writeMonitorRun(folder, 3, 25, 10);
    const Catalog catalog = open();
    ASSERT_EQ(catalog.size(), 75);
    catalog.forEach([](const TensorView& t) {
        const auto step = static_cast<std::int64_t>(t.id().index() / 3);
        EXPECT_EQ(t.place().step, step);
        EXPECT_EQ(t.statistics().max(), Number(static_cast<double>(step) + 0.5));
        EXPECT_EQ(t.form().shape(), (Shape{64, 128}));
    });
}

TEST_F(Monitor, ReadsATableThatASpreadsheetSortedAndSaved) {
    write("param_origin_0-9.csv",
          "\xEF\xBB\xBFMy run\r\n\r\nMax;Name;Step\r\n1,5;a.w;0\r\n2,5;a.w;1\r\n;;\r\n3,5;b.w;0\r\n4,5;b.w;1");
    const Catalog catalog = open();
    EXPECT_THAT(maxima(catalog), ElementsAre("a.w.param_origin output 1.5", "b.w.param_origin output 3.5",
                                             "a.w.param_origin output 2.5", "b.w.param_origin output 4.5"));
    EXPECT_THAT(problemTexts(catalog), IsEmpty());
}

TEST_F(Monitor, NamesATableThatMayBeCutOff) {
    write("actv_0-1.csv", "name,step,max\na.output,0,1.5\na.output,1,6.5");
    write("actv_2-3.csv", "name,step,max\n");
    EXPECT_THAT(problemTexts(open()), testing::UnorderedElementsAre(testing::HasSubstr("\"6.5\" may be cut short"),
                                                                    testing::HasSubstr("actv_2-3.csv: no row")));
}

TEST_F(Monitor, KnowsHowFarVersion1Rounds) {
    const auto roundingOf = [&](std::string_view figure, int rows) {
        std::string table = "name,step,max\n";
        for (int row = 0; row < rows; ++row) {
            table += fmt::format("w{},0,{}\n", row, figure);
        }
        write("grad_reduced_0-0.csv", table);
        return open()[TensorId(0)].statistics().recorded()->rounding;
    };
    EXPECT_DOUBLE_EQ(roundingOf("0.0", 20), 5e-7);
    EXPECT_DOUBLE_EQ(roundingOf("0.5", 1), 5e-7);
    EXPECT_DOUBLE_EQ(roundingOf("0.123", 20), 5e-4);
    EXPECT_DOUBLE_EQ(roundingOf("1.5e-08", 1), 5e-10);
}

TEST_F(Monitor, NanIsNotAlwaysANan) {
    write("actv_0-0.csv", "name,step,max,norm,nans,shape,dtype\n"
                          "none.output,0,nan,nan,nan,nan,nan\n"
                          "missing.output,0,nan,2.5,0,[2],torch.float32\n"
                          "bad.output,0,nan,nan,1,[2],torch.float32\n");
    write("grad_reduced_0-0.csv", "name,step,norm\na.w,0,inf\nb.w,0,nan\n");
    const Catalog catalog = open();
    EXPECT_THAT(executionNames(catalog),
                ElementsAre("missing.forward", "bad.forward", "a.w.grad_reduced", "b.w.grad_reduced"));
    EXPECT_THAT(forExecutions(catalog, [](const TensorView& t) { return t.statistics().hasNonFinite(); }),
                ElementsAre(false, true, true, true));
}

TEST_F(Monitor, TheRanksOfOneJobAreOneRunAndALaterJobIsAnother) {
    const auto runsAfter = [&](std::string_view name) {
        folder.write(fmt::format("{}/actv_0-0.csv", name), "name,step,max\nfc.output,0,1\n");
        const auto runs = forExecutions(open(), [](const TensorView& t) { return t.place().run; });
        return std::set(runs.begin(), runs.end()).size();
    };
    EXPECT_EQ(runsAfter("Jan02_20-32-58-rank0-8a0b6e15"), 1);
    EXPECT_EQ(runsAfter("Jan02_20-33-01-rank1-11111111"), 1);
    EXPECT_EQ(runsAfter("Jan02_20-40-00-rank0-22222222"), 2);
}

TEST_F(Monitor, NamesWhatItCannotRead) {
    write("actv_0-9.csv", "name,step,max\nfc.output,0,1\nfc.input,0,big\nfc.output,1,2\nfc.inp");
    write("actv_grad_0-9.csv", "a,b\n1,2\n");
    const Catalog catalog = open();
    EXPECT_EQ(catalog.size(), 2);
    EXPECT_THAT(problemTexts(catalog),
                testing::UnorderedElementsAre(HasSubstr("\"big\" is not a number"),
                                              HasSubstr("\"fc.inp\" was left out"), HasSubstr("no header")));
}

TEST_F(Monitor, NoRowIsLostWithoutAWord) {
    const std::string table = "name,step,max,shape\na.w,0,1.5,\"[2, 3]\"\nb.w,1,2.5,[4]\n";
    const std::size_t rowsStart = table.find('\n') + 1;
    for (const std::string& text : mutations(table)) {
        const std::string path = folder.write("table.csv", text);
        const Result<msprobe::StepSections> steps = msprobe::findMonitorSteps(path);
        std::size_t rows = 0;
        bool isReported = !steps;
        for (const auto& [step, sections] : steps.value_or(msprobe::StepSections())) {
            const msprobe::MonitorRows read = must(msprobe::readMonitorRows(path, sections));
            rows += read.rows.size();
            isReported = isReported || read.damage;
        }
        if (text.size() == table.size() && text.starts_with(table.substr(0, rowsStart))) {
            EXPECT_TRUE(rows == 2 || isReported) << text;
        }
    }
}

} // namespace
} // namespace dumpscope::test
