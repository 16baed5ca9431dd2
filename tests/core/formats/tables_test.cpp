#include "core/formats/mindspore/execution_order.h"
#include "core/formats/name_mapping.h"
#include "core/formats/statistics_csv.h"
#include "tests/support/mutations.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

#include <cmath>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::UnorderedElementsAre;

const std::string kColumns = "Op Type,Op Name,Task ID,Stream ID,Timestamp,IO,Slot,Data Size,Data Type,Shape,";
const std::string kLate = kColumns + "Max Value,Min Value,L2Norm Value\n";
const std::string kEarly = kColumns + "Max Value,Min Value,Avg Value,Count,Negative Zero Count,Positive Zero Count,"
                                      "NaN Count,Negative Inf Count,Positive Inf Count,Zero Count\n";
const std::string kTensor = "Add,Default_Add-op0,3,7,1721724942726120,input,1,24,float32,\"(2,3)\",";

class Tables : public testing::Test {
protected:
    std::string write(std::string_view text) const { return folder.write("table.csv", text); }
    StatisticsTable read(std::string_view text) const { return must(readStatisticsCsv(write(text))); }
    std::string damageOf(std::string_view text) const { return read(text).damage.value_or(Error()).message.text(); }

    /// Of the one row under `header`.
    RecordedStatistics statistics(const std::string& header, const std::string& cells) const {
        return read(header + kTensor + cells + "\n").rows.at(0).tensor.recorded.value();
    }

    TempFolder folder;
};

TEST_F(Tables, ALateRowReadsTheSameHoweverItWasSaved) {
    const std::string semicolons = "op type; OP NAME ;Task ID;Stream ID;Timestamp;io;Slot;Data Type;Shape;max_value;"
                                   "Min Value;L2Norm Value;\r\n";
    const std::vector<std::string> texts{
        kLate + kTensor + "2.5,-1e-05,305.872,\n",
        kLate + kTensor + "2.5,-1e-05,305.872,",
        "\xEF\xBB\xBF" + kLate + "\n,,,\n" + kTensor + "\"2.5\", -1E-05 ,305.872\r" + kLate,
        "sep=;\r\nRun \"7\"\r\n;;\r\n" + semicolons +
            "Add;Default_Add-op0;3;7,0;1721724942726120;Input;1;float32;[2,3];2,5;-1,00E-05;305,872;\r\n",
        std::string("Slot\tIO\tOp Name\tOp Type\tNote\tTask ID\tStream ID\tTimestamp\tData Type\tShape\tMax Value\t"
                    "Min Value\tL2 Value\n1\tinput\tDefault_Add-op0\tAdd\t\t3\t7\t1.721724942726120E+15\tFloat32\t"
                    "(2, 3)\t+2.5\t-0.00001\t305.872\n"),
    };
    for (const std::string& text : texts) {
        SCOPED_TRACE(text);
        const StatisticsTable table = read(text);
        EXPECT_FALSE(table.damage);
        ASSERT_EQ(table.rows.size(), 1);
        const StatisticsRow& row = table.rows[0];
        EXPECT_EQ(row.opType + " " + row.opName, "Add Default_Add-op0");
        EXPECT_TRUE(row.task == 3U && row.stream == 7U && row.time == 1721724942726120U);
        EXPECT_TRUE(row.tensor.io == Direction::Input && row.tensor.slot == 1);
        EXPECT_EQ(row.tensor.array.spec, (TensorSpec{.type = ElementType::Float32, .shape = Shape{2, 3}}));
        const RecordedStatistics& recorded = row.tensor.recorded.value();
        EXPECT_TRUE(recorded.max == Number(2.5) && recorded.min == Number(-1e-5) && recorded.norm == 305.872);
        EXPECT_TRUE(recorded.extremesShowNonFinite && !recorded.nan && !recorded.mean);
    }
}

TEST_F(Tables, EarlyAndLateReleasesCountInfinitiesDifferently) {
    // Both rows are of -Inf, -2, -1, 0, 6 and NaN.
    const RecordedStatistics early = statistics(kEarly, "6,-2,0.75,6,2,1,1,1,0,1");
    EXPECT_TRUE(early.negative == 2U && early.mean == 0.75 && early.negInf == 1U && !early.extremesShowNonFinite);
    const RecordedStatistics late = statistics(kEarly, "nan,-nan,nan,6,3,1,1,1,0,1,");
    EXPECT_TRUE(late.negative == 2U && late.extremesShowNonFinite);
    EXPECT_EQ(statistics(kEarly, "nan,nan,nan,6,3,1,1,1,0,1").negative, 2);
    EXPECT_FALSE(statistics(kColumns + "Min Value,Negative Zero Count\n", "-INF,3,").negative);
    EXPECT_FALSE(statistics(kEarly, "null,null,null,6,0,0,6,0,0,0").max);
}

TEST_F(Tables, TheEarlyMeanOfALargeTensorIsLeftOut) {
    EXPECT_EQ(statistics(kEarly, "19998,0,9999,19999,0,19998,0,0,0,1").mean, 9999);
    EXPECT_FALSE(statistics(kEarly, "19999,0,4999.5,20000,0,19999,0,0,0,1").mean);
    EXPECT_EQ(statistics(kEarly, "19999,0,9999.5,20000,0,19999,0,0,0,1,").mean, 9999.5);
}

TEST_F(Tables, ReadsTheTablesOfCannAndMsprobe) {
    const StatisticsTable cann = read("Input/Output,Index,Data Size,Data Type,Format,Shape,Max Value,Min Value,l2norm\n"
                                      "Output,0,48,DT_INT64,ND,2x3,9007199254740993,-6,NA\nInput,1,2,-,-,-,,,\n");
    ASSERT_EQ(cann.rows.size(), 2);
    const TensorEntry& output = cann.rows[0].tensor;
    EXPECT_EQ(output.array.spec, (TensorSpec{.type = ElementType::Int64, .format = "ND", .shape = Shape{2, 3}}));
    EXPECT_EQ(output.recorded->max, Number((std::int64_t{1} << 53) + 1));
    EXPECT_FALSE(output.recorded->extremesShowNonFinite || output.recorded->norm || cann.rows[0].task);
    EXPECT_EQ(cann.rows[1].tensor.array.spec, TensorSpec{.shape = Shape()});
    EXPECT_EQ(cann.rows[1].tensor.content, Content::NotDumped);

    const StatisticsTable o2 = read("Op Name,Input/Output,Slot,Format,Max Value,Min Value\nm,output,2,NCHW,1,0\n");
    EXPECT_EQ(o2.rows.at(0).tensor.array.spec.format, "NCHW");
    EXPECT_FALSE(o2.rows.at(0).tensor.recorded->extremesShowNonFinite);
}

TEST_F(Tables, UndoesWhatASpreadsheetDidWhereTheRowAllows) {
    EXPECT_EQ(statistics(kLate, "3,#NAME?,inf").min, Number(-HUGE_VAL));
    EXPECT_TRUE(std::isnan(toDouble(*statistics(kLate, "#NAME?,#NAME?,#NAME?").min)));
    EXPECT_TRUE(std::isnan(*statistics(kColumns + "Max Value,Min Value,Avg Value\n", "inf,#NAME?,#NAME?").mean));
    EXPECT_THAT(damageOf(kColumns + "Min Value\n" + kTensor + "#NAME?\n"), HasSubstr("was -inf or -nan"));

    const StatisticsRow row = read(kLate + "Add,a,0,0,1.72172E+15,input,0,512,float32,-128,1,0,1\n").rows.at(0);
    EXPECT_EQ(row.time, 0);
    EXPECT_EQ(row.tensor.array.spec.shape, Shape{128});
    EXPECT_THAT(damageOf(kLate + "Add,a,0,0,1,input,0,800,float32,-2100,1,0,1\n"), HasSubstr("into a number"));
}

TEST_F(Tables, NumbersThatMayBeGroupedOrRoundedAreRefused) {
    EXPECT_THAT(damageOf(kLate + kTensor + "\"1,234\",0,1\n"), HasSubstr(R"(line 2: Max Value "1,234" may have)"));
    EXPECT_THAT(damageOf("Input/Output;Index;Max Value\nInput;0;1.234\nInput;1;0,5\n"), HasSubstr("line 2: Max"));
    EXPECT_THAT(damageOf("Input/Output;Index;Count\nInput;0;20.000\nInput;1;1,2E+11\n"), HasSubstr("1 more fault"));
}

TEST_F(Tables, BadRowsAreReportedAndTheOthersLoad) {
    const std::string good = kTensor + "2,1,3.25,\n";
    const StatisticsTable table = read(kLate + kTensor + "2,oops,3,\n" + "Add,\"open\n" + good + "\xFF" + good +
                                       kTensor + "2,5,1,3,\n" + good + kTensor + "2,1,3.2");
    EXPECT_EQ(table.rows.size(), 2);
    EXPECT_EQ(table.damage.value_or(Error()).text(),
              folder / "table.csv" + R"(: line 2: Min Value "oops" is not a number (and 4 more faults))");
    EXPECT_THAT(damageOf(kLate + kTensor + "2,1,3.2"), HasSubstr(R"("3.2" may be cut short)"));
}

TEST_F(Tables, AFileWithoutAUsableHeaderIsAnError) {
    const auto error = [&](std::string_view text) { return errorOf(readStatisticsCsv(write(text))); };
    EXPECT_THAT(error("a,b\n1,2\n"), HasSubstr("table.csv: not a table of statistics"));
    EXPECT_THAT(error(std::string_view("\xFF\xFEI\0O\0", 6)), HasSubstr("not UTF-8"));
    EXPECT_THAT(error("IO,Slot\n"), HasSubstr(R"(no column "Op Name")"));
    EXPECT_THAT(error(kColumns + "Count,count\n"), HasSubstr("two columns"));
}

TEST_F(Tables, ReadsNameMappings) {
    EXPECT_THAT(
        must(readNameMapping(write("\xEF\xBB\xBF"
                                   "12.npy,Add.a[1, 2].npy\r\n\r\n\"34\";\"b;c\";\n12.npy,Add.a[1, 2].npy\n56"))),
        UnorderedElementsAre(Pair("12.npy", "Add.a[1, 2].npy"), Pair("34", "b;c")));
    EXPECT_THAT(errorOf(readNameMapping(write("1,a\n1.23E+31,b\n"))), HasSubstr("line 2: a spreadsheet has rounded"));
    EXPECT_THAT(errorOf(readNameMapping(write("12\n"))), HasSubstr("line 1"));
}

TEST_F(Tables, ReadsExecutionOrderAndHistory) {
    const std::string order = "Title\nNodeExecutionOrder-FullNameWithScope\r\nDefault/f[1, 2]/Add-op0\r\n\"a,b\"\nc;\n";
    EXPECT_THAT(must(mindspore::readExecutionOrder(write(order))), ElementsAre("Default/f[1, 2]/Add-op0", "a,b", "c"));
    EXPECT_THAT(errorOf(mindspore::readExecutionOrder(write("0\n"))), HasSubstr("header"));
    EXPECT_THAT(must(mindspore::readGraphHistory(write("0\r\n2\r\n\r\n0"))), ElementsAre(0, 2, 0));
    EXPECT_THAT(errorOf(mindspore::readGraphHistory(write("0\r\n-1\n"))), HasSubstr(R"(line 2: "-1" is not a step)"));
}

TEST_F(Tables, DamageAlwaysNamesTheFile) {
    const std::string row = kTensor + "6,-2,0.75,6,2,1,1,1,0,1\n";
    const std::string table = kEarly + row + row + row;
    for (const std::string& text : mutations(table)) {
        const std::string path = write(text);
        const Result<StatisticsTable> result = readStatisticsCsv(path);
        EXPECT_EQ((result ? result->damage.value_or(Error{path}) : result.error()).file, path);
    }
    for (const std::string& text : mutations("NodeExecutionOrder-FullNameWithScope,\n\"12\",\"a,b\"\n34,c,d\n", 200)) {
        const std::string path = write(text);
        for (const std::string& error : {errorOf(readNameMapping(path)), errorOf(mindspore::readExecutionOrder(path)),
                                         errorOf(mindspore::readGraphHistory(path))}) {
            EXPECT_TRUE(error == errorOf(Result<>()) || error.starts_with(path)) << error;
        }
    }
}

} // namespace
} // namespace dumpscope::test
