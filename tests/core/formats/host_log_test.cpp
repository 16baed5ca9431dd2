#include "core/formats/cann/fault_collector.h"
#include "core/formats/cann/host_log.h"
#include "tests/support/mutations.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace dumpscope::test {
namespace {

using namespace cann;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> textsOf(const std::vector<Message>& messages) {
    std::vector<std::string> texts(messages.size());
    std::ranges::transform(messages, texts.begin(), &Message::text);
    return texts;
}

std::string line(std::string_view text, int process = 70) {
    return fmt::format("[ERROR] RUNTIME({},train):2025-02-03-04:05:06.007.008 [a.cc:1]71 Report:{}\n", process, text);
}

std::string coreLine(int core, std::string_view code, int serial = 1, std::string_view current = "0x5040") {
    return line(fmt::format("device(3), serial number is {}, there is an aicore error, core id is {}, error code = {}, "
                            "pc start: 0x8000000005000, current: {}, para base: 0x10.",
                            serial, core, code, current));
}

std::string taskLine(int task, int process = 70) {
    return line(fmt::format("Aicore kernel execute failed, device_id=3, report_stream_id=9, stream_id=5, task_id={}, "
                            "fault kernel_name=div_ab__kernel0, hash=1.",
                            task),
                process);
}

std::string fullLog() {
    return coreLine(0, "0x10000000000000") + taskLine(8) +
           line("[AIC_INFO] node_name:net/div, node_type:Div, stream_id:5, task_id:8") +
           line("[AIC_INFO] input:0;shape:[4,8];format:ND;dtype:DT_FLOAT16;addr:0x100") +
           line("[AIC_INFO] output:0;shape:[];format:ND;dtype:DT_FLOAT;addr:0x200") + line("[AIC_INFO] block_dim:2") +
           line("[AIC_INFO] tiling_key:") + line("[AIC_INFO] dev_func:div_cd__kernel0") +
           line("[AIC_INFO] args before execute(0 to 2): 0x100 0x200 ") +
           line("[AIC_INFO] args(0 to 2) after execute:0x100, 0x200,") +
           line("dump exception to file, file: /my dumps/Div.net_div.8.99");
}

class HostLog : public testing::Test {
protected:
    std::vector<LoggedIncident> read(std::string_view text) const {
        return must(readHostLog(m_folder.write("plog.log", text), {}));
    }

    LoggedIncident only(std::string_view text) const {
        const auto incidents = read(text);
        EXPECT_EQ(incidents.size(), 1U);
        return incidents.at(0);
    }

    TempFolder m_folder;
};

TEST_F(HostLog, IsRecognisedByName) {
    for (const char* name : {"plog-1_2.log", "host-0_2.log", "device-4_2.log", "plog-1.log.3"}) {
        EXPECT_TRUE(isHostLogName(name)) << name;
    }
    for (const char* name : {"", "7", "train.log", "plog-1.log.gz", "device-0.npy"}) {
        EXPECT_FALSE(isHostLogName(name)) << name;
    }
}

TEST_F(HostLog, GivesNothingWithoutAFault) {
    EXPECT_THAT(read(""), IsEmpty());
    EXPECT_THAT(read(line("model execute failed, stream_id=1, task_id=2") + line("[AIC_INFO] block_dim:2") +
                     line("Aicpu kernel execute failed, stream_id=1, task_id=2")),
                IsEmpty());
}

TEST_F(HostLog, ReadsAWholeIncidentWithEitherLineEnd) {
    std::string crlf;
    for (const char character : fullLog()) {
        crlf += character == '\n' ? "\r\n" : std::string(1, character);
    }
    for (const std::string& text : {fullLog(), crlf}) {
        const LoggedIncident incident = only(text);
        EXPECT_EQ(incident.time, "2025-02-03-04:05:06.007.008");
        EXPECT_EQ(incident.device, 3U);
        EXPECT_EQ(incident.stream, 5U);
        EXPECT_EQ(incident.task, 8U);
        EXPECT_EQ(incident.kernel, "div_cd");
        EXPECT_EQ(incident.op, "net/div");
        EXPECT_EQ(incident.dumpFile, "Div.net_div.8.99");
        EXPECT_EQ(incident.errors.at(0).programCounter, "+0x40");
        EXPECT_THAT(textsOf(incident.errors.at(0).causes), ElementsAre("the vector unit divided by zero [vec_div0]"));
        EXPECT_THAT(textsOf(incident.arguments),
                    ElementsAre("input 0: float16 4×8 ND", "output 0: float32 scalar ND", "block dim: 2"));
        EXPECT_THAT(incident.observations, IsEmpty());
    }
}

TEST_F(HostLog, MergesTheSameErrorOnSeveralCores) {
    const auto errors =
        only(coreLine(4, "0x9") + coreLine(1, "0x9") + coreLine(2, "0x9", 1, "0x5044") + taskLine(8)).errors;
    ASSERT_EQ(errors.size(), 2U);
    EXPECT_THAT(errors[0].cores, ElementsAre(1, 4));
    EXPECT_THAT(textsOf(errors[0].causes), ElementsAre(HasSubstr("[biu_l2_read_oob]"), HasSubstr("[ccu_div0]")));
    EXPECT_THAT(errors[1].cores, ElementsAre(2));
}

TEST_F(HostLog, TellsFaultsApartButNotTheirQuotations) {
    const std::string first = coreLine(0, "0x1") + taskLine(8);
    const auto incidents = read(first + coreLine(0, "0x2", 2) + taskLine(9) + first);
    ASSERT_EQ(incidents.size(), 2U);
    EXPECT_EQ(incidents[1].task, 9U);
    EXPECT_EQ(incidents[1].errors.at(0).code, "0x2");
    EXPECT_EQ(read(first + coreLine(0, "0x1", 2) + taskLine(8)).size(), 2U);
    EXPECT_EQ(read(coreLine(0, "0x1") + coreLine(0, "0x1", 2)).size(), 2U);
    EXPECT_EQ(read(taskLine(8) + taskLine(8, 80)).size(), 2U);
}

TEST_F(HostLog, TakesTheDeviceFromTheTaskAndNotTheChip) {
    const std::string report =
        line("device(chipId:6, dieId:0), there is an fftsplus aivector error exception, core id is 1,");
    EXPECT_EQ(only(report).device, std::nullopt);
    EXPECT_EQ(only(report + taskLine(8)).device, 3U);
}

TEST_F(HostLog, ReadsTheOperatorOfOlderReleases) {
    const auto incident = only(line(
        "aicore kernel execute failed, stream_id=1, task_id=2, fault kernel_name=Relu, func_name=te_relu__kernel0"));
    EXPECT_EQ(incident.op, "Relu");
    EXPECT_EQ(incident.kernel, "te_relu");
}

TEST_F(HostLog, UsesTheExtendedCodeOnlyInPlaceOfZero) {
    const std::string extension =
        line("The extend info: errcode:(0x8, 0x100, 0x4) errorStr: bad sum. fixp_error0 info: 0");
    const LoggedError error = only(coreLine(0, "0") + extension).errors.at(0);
    EXPECT_EQ(error.code, "0x1000000000000000008");
    EXPECT_THAT(textsOf(error.causes), ElementsAre(HasSubstr("[ccu_div0]"), "an operand was NaN or infinite [bit 72]",
                                                   HasSubstr("further error bits 0x4"), "the log says: bad sum"));
    EXPECT_EQ(only(coreLine(0, "0x2") + extension).errors.at(0).code, "0x2");
}

TEST_F(HostLog, ReadsWideCodesAsBitsAndDecimalCodesAsNumbers) {
    EXPECT_THAT(textsOf(only(coreLine(0, "0x4" + std::string(39, '0'))).errors.at(0).causes),
                ElementsAre(HasSubstr("logarithm")));
    EXPECT_THAT(textsOf(only(coreLine(0, "95")).errors.at(0).causes), ElementsAre("error number 95"));
}

TEST_F(HostLog, ObservesWhatTheLogProves) {
    const std::string dha = line("dha status 1 info:0x1");
    const auto incident = only(coreLine(0, "0x800000", 1, "0x0") + dha + taskLine(8) +
                               line("[AIC_INFO] args before execute: 0x1 (nil) 0x3") +
                               line("[AIC_INFO] args(2 to 3) after execute:0x4,") + line("Dump exception info failed"));
    EXPECT_EQ(incident.errors.at(0).programCounter, "0x0");
    EXPECT_THAT(textsOf(incident.observations),
                ElementsAre(HasSubstr("dump failed"), HasSubstr("counter is 0"), HasSubstr("atomic add"),
                            HasSubstr("word 2 from 0x3 to 0x4")));
    EXPECT_THAT(only(coreLine(0, "0x1") + dha).observations, IsEmpty());
}

TEST_F(HostLog, InventsNothingWhereALogIsCutOff) {
    const std::string text = fullLog();
    for (std::size_t size = 0; size < text.size(); ++size) {
        SCOPED_TRACE(size);
        const auto incidents = read(text.substr(0, size));
        ASSERT_LE(incidents.size(), 1U);
        for (const LoggedIncident& incident : incidents) {
            EXPECT_THAT(incident.observations, IsEmpty());
            EXPECT_TRUE(incident.errors.empty() || incident.errors[0].code == "0x10000000000000");
        }
    }
}

TEST_F(HostLog, ReadsDamagedLogs) {
    for (const std::string& text : mutations(fullLog())) {
        EXPECT_LE(read(text).size(), 3U);
    }
}

TEST_F(HostLog, ReadsAcrossBlocksAndPastLongLines) {
    for (const std::size_t length : {262'000, 262'143, 262'144, 600'000}) {
        const LoggedIncident incident = only(std::string(length, 'x') + taskLine(1) + fullLog());
        EXPECT_EQ(incident.errors.size(), 1U);
        EXPECT_EQ(incident.task, 8U);
    }
    EXPECT_EQ(only(std::string(262'050, '\n') + taskLine(8)).task, 8U);
}

TEST_F(HostLog, SaysWhenThereAreTooManyFaults) {
    std::string text;
    for (int task = 0; task <= static_cast<int>(FaultCollector::kMaxIncidents); ++task) {
        text += taskLine(task);
    }
    const auto incidents = read(text);
    ASSERT_EQ(incidents.size(), FaultCollector::kMaxIncidents);
    EXPECT_THAT(textsOf(incidents.back().observations), ElementsAre(HasSubstr("More faults follow")));
}

TEST_F(HostLog, StopsOnRequestAndNamesAMissingFile) {
    std::stop_source source;
    source.request_stop();
    EXPECT_EQ(errorOf(readHostLog(m_folder.write("plog.log", fullLog()), source.get_token())), "cancelled");
    EXPECT_THAT(errorOf(readHostLog(m_folder / "absent.log", {})), HasSubstr("absent.log"));
}

} // namespace
} // namespace dumpscope::test
