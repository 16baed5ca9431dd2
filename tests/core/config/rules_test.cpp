#include "core/config/config_file.h"
#include "core/config/name_regex.h"
#include "tests/support/graph_fixture.h"

#include <fmt/core.h>

namespace dumpscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

DumpConfig parse(std::string_view text) {
    return must(parseConfig(text, "file"));
}

/// "error key: message" for all but the notes.
std::vector<std::string> faultsIn(std::string_view text) {
    std::vector<std::string> faults;
    for (const ConfigRemark& remark : parse(text).remarks) {
        if (remark.severity != Severity::Note) {
            faults.push_back(
                fmt::format("{} {}", kSeverityNames[static_cast<std::size_t>(remark.severity)], remark.text()));
        }
    }
    return faults;
}

std::string acl(std::string_view members, std::string_view entry = "") {
    return fmt::format(R"({{"dump": {{"dump_path": "/", "dump_list": [{{{}}}]{}{}}}}})", entry,
                       members.empty() ? "" : ", ", members);
}

std::string ge(std::string_view lines) {
    return fmt::format("ge.exec.enableDump=1\nge.exec.dumpPath=/\n{}\n", lines);
}

std::string mindspore(std::string_view from = "", std::string_view to = "") {
    std::string text = R"({"common_dump_settings": {"dump_mode": 0, "path": "/d", "net_name": "Net", "iteration": "all",
        "input_output": 0, "kernels": [], "support_device": [0], "op_debug_mode": 0},
        "e2e_dump_settings": {"enable": true, "trans_flag": true}})";
    return text.replace(text.find(from), from.size(), to);
}

std::string msprobe(std::string_view members) {
    return fmt::format(R"({{"dump_path": "d", {}}})", members);
}

void expectOneFaultEach(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& [text, fault] : cases) {
        EXPECT_THAT(faultsIn(text), ElementsAre(HasSubstr(fault))) << text;
    }
}

TEST(ConfigRules, TellsTheKindByContent) {
    const std::vector<std::string> texts{acl(""), ge(""), mindspore(), msprobe(R"("task": "tensor")")};
    for (std::size_t kind = 0; kind < texts.size(); ++kind) {
        EXPECT_EQ(parse(texts[kind]).kind, static_cast<ConfigKind>(kind));
        EXPECT_THAT(faultsIn(texts[kind]), IsEmpty());
    }
}

TEST(ConfigRules, NamesTheFileAndTheCauseForWhatIsNoConfiguration) {
    EXPECT_EQ(errorOf(parseConfig(" \n", "f")), "f: the file is empty");
    EXPECT_THAT(errorOf(parseConfig("{\n\"dump\": {},\n}", "f")), HasSubstr("f: line 3: not valid JSON"));
    EXPECT_THAT(errorOf(parseConfig(std::string("\xFF\xFE{\0}\0", 6), "f")), HasSubstr("UTF-16"));
    EXPECT_THAT(errorOf(parseConfig(R"({"task": "tensor", "data": {}})", "f")), HasSubstr("not a dump configuration"));
    EXPECT_THAT(errorOf(parseConfig("[]", "acl.json")), HasSubstr("not a dump configuration"));
}

TEST(ConfigRules, EachProducerHasItsOwnStepGrammar) {
    const auto verdicts = [](const std::string& steps) {
        std::string letters;
        for (const std::string& text :
             {acl(R"("dump_step": ")" + steps + '"'), ge("ge.exec.dumpStep=" + steps), mindspore("all", steps)}) {
            const std::vector<std::string> faults = faultsIn(text);
            letters += faults.empty() ? '.' : faults.front().front();
        }
        return letters;
    };
    std::string many = "0";
    for (int i = 1; i <= 100; ++i) {
        many += "|" + std::to_string(2 * i);
    }
    // For acl.json, GE and MindSpore: an error, a warning, or nothing.
    for (const auto& [steps, expected] : std::vector<std::pair<std::string, std::string>>{{"0|5|10-20", "..."},
                                                                                          {"5-5", ".e."},
                                                                                          {"9-3", "eew"},
                                                                                          {"1| 2", "eee"},
                                                                                          {"1,2", "eee"},
                                                                                          {"1||2", "eew"},
                                                                                          {"", "..e"},
                                                                                          {"all", "ee."},
                                                                                          {"3000000000", ".e."},
                                                                                          {"1-2-3", "eew"},
                                                                                          {many, "ee."}}) {
        EXPECT_EQ(verdicts(steps), expected) << steps;
    }
    EXPECT_EQ(parse(acl(R"("dump_step": "7|1-3")")).steps.numbers(), (std::vector<std::int64_t>{1, 2, 3, 7}));
    EXPECT_THAT(parse(mindspore("all", "9-3")).choices, IsEmpty());
}

TEST(ConfigRules, Acl) {
    const std::string level = R"("dump_level": "op")";
    expectOneFaultEach({
        {R"({"dump": {"dump_path": "/", "dump_list": []}})",
         "warning dump.dump_list: the list is empty and no switch is on"},
        {R"({"dump": {"dump_path": "/"}})", "; [{}] dumps every model"},
        {R"({"dump": {"dump_list": [{}]}})", "error dump.dump_path: this key is required"},
        {R"({"dump_path": "/", "dump_list": [{}]})", "warning dump: this key is missing"},
        {R"({"dump": {"dump_path": "~/d", "dump_list": [{}]}})", "no shell expands it"},
        {R"({"dump": {"dump_list": [{}], "dump_path": ")" + std::string(513, 'p') + "\"}}", "the limit is 512"},
        {acl(R"("dump_mode": "All")"), R"(error dump.dump_mode: "All" must be spelled "all")"},
        {acl(R"("dump_step": 5)"), "must be a string; found 5"},
        {acl(R"("dump_steps": "5")"),
         "warning dump.dump_steps: this key is unknown, and is ignored; did you mean dump_step?"},
        {acl(R"("dump_mode": "all", "dump_mode": "input")"), "only the last one counts"},
        {acl(R"("dump_stats": ["Max"])"), "needs dump_data \"stats\""},
        {acl(R"("dump_data": "stats", "dump_stats": [])"), "must not be empty"},
        {acl(R"("dump_kernel_data": "printf,trace")"), "\"trace\" is none of"},
        {R"({"dump": {"dump_path": "/", "dump_debug": "on", "dump_op_switch": "on"}})",
         "error dump.dump_debug: this setting conflicts"},
        {R"({"dump": {"dump_scene": "lite_exception", "dump_op_switch": "on"}})",
         "error dump.dump_scene: this setting conflicts"},
        {acl(R"("dump_debug": "on")", R"("layer": [])"),
         "warning dump.dump_list: this setting has no effect beside dump_debug"},
        {acl("", R"("layer": [])"), "error dump.dump_list[0].layer: the value must not be empty"},
        {acl("", R"("model_name": "")"), "model_name: the value must not be empty"},
        {acl("", R"("model_name": "m"}, {"model_name": "m")"),
         "warning dump.dump_list[1].model_name: \"m\" is listed again"},
        {acl("", R"("model_name": "m"}, {"layer": ["a"])"), "decides for every model"},
        {acl("", R"("optype_blacklist": [{"name": "Add"}])"), "needs dump_level \"op\""},
        {acl(level, R"("opname_blacklist": [{"name": "a", "pos": ["in0"]}])"), "names no tensor"},
        {acl(level, R"("opname_range": [{"begin": "a", "end": "b"}])"), "needs model_name"},
        {acl(level, R"("model_name": "m", "opname_range": [{"begin": "a"}])"), "needs both begin and end"},
        {acl("", R"("watcher_nodes": ["a"])"), "needs dump_scene \"watcher\""},
        {acl(R"("dump_scene": "watcher")"), "is required in the watcher scene"},
        {acl(R"("dump_scene": "watcher", "dump_mode": "all")", R"("watcher_nodes": ["a"])"), "must be \"output\""},
        {acl(R"("dump_scene": "watcher")", R"("model_name": "m", "watcher_nodes": ["a"])"), "is not allowed"},
    });
    EXPECT_THAT(faultsIn(R"({"dump": {"dump_scene": "aic_err_norm_dump"}})"), IsEmpty());
    EXPECT_THAT(faultsIn(acl(R"("dump_op_switch": "on")", R"("layer": [])")), IsEmpty());
    EXPECT_THAT(parse(R"({"dump": {"dump_path": "10.0.0.1:/d", "dump_list": [{}]}})").remarks, IsEmpty());
}

TEST(ConfigRules, GeOptions) {
    expectOneFaultEach({
        {"ge.exec.dumpPath=/", "warning ge.exec.enableDump: this option is not 1"},
        {"ge.exec.enableDump=1", "error ge.exec.dumpPath: this key is required"},
        {ge("ge.exec.enableDumpDebug=1\nge.exec.dumpDebugMode=all"),
         "error ge.exec.enableDumpDebug: this setting conflicts"},
        {ge("ge.exec.enableDumpDebug=true"), "\"true\" is none of 1, 0"},
        {ge("ge.exec.dumpDebugMode=all"), "has no effect unless ge.exec.enableDumpDebug is 1"},
        {ge("ge.exec.dumpLayer=a,b"), "separated by white space"},
        {ge("ge.exec.dumpstep=1"), "did you mean ge.exec.dumpStep?"},
        {"ge.exec.enableDumpDebug=1\nge.exec.dumpPath=/", "overflow detection stays off"},
    });
}

TEST(ConfigRules, GeOptionsReadAlikeInAnyLanguage) {
    for (
        const std::string& text : std::vector<std::string>{
            R"({"ge.exec.enableDump": "1", "ge.exec.dumpPath": "/", "ge.exec.dumpLayer": "a/b c", "ge.graphRunMode": "0"})",
            withMarkAndCrLf(ge("# ge.exec.dumpStep=x\nge.exec.dumpLayer = a/b\tc # two")),
            R"(options = {{"ge.exec.enableDump", "1"}, {"ge.exec.dumpPath", "/"}, {"ge.exec.dumpLayer", "a/b c"}};)",
            "o['ge.exec.enableDump'] = '1'\no['ge.exec.dumpPath'] = '/'\no['ge.exec.dumpLayer'] = 'a/b c'"}) {
        EXPECT_THAT(faultsIn(text), IsEmpty()) << text;
        EXPECT_THAT(parse(text).choices.at(0).names,
                    ElementsAre(testing::Field(&NameRule::text, "a/b"), testing::Field(&NameRule::text, "c")))
            << text;
    }
}

TEST(ConfigRules, MindSpore) {
    expectOneFaultEach({
        {mindspore(R"("net_name": "Net",)", ""), "error common_dump_settings.net_name: this key is required"},
        {mindspore("Net", "my net"), "must be one or more letters"},
        {mindspore("/d", "d"), "must be absolute"},
        {mindspore(R"("dump_mode": 0)", R"("dump_mode": 3)"), "must be from 0 to 2"},
        {mindspore(R"("dump_mode": 0)", R"("dump_mode": 1)"),
         "warning common_dump_settings.kernels: the list is empty"},
        {mindspore(R"("all")", "0"), "must be a string"},
        {mindspore("[0]", "[]"), "warning common_dump_settings.support_device: the list is empty"},
        {mindspore("[0]", R"(["0"])"), "must hold only device numbers"},
        {mindspore("[0]", R"([0], "overflow_number": 1)"), "needs op_debug_mode 3"},
        {mindspore("[0]", R"([0], "statistic_category": ["mean"])"), "\"mean\" is none of"},
        {mindspore(R"("enable": true)", R"("enable": "true")"), "must be true or false"},
        {mindspore(R"("enable": true)", R"("enable": false, "save_kernel_args": true)"), "needs enable"},
    });
    std::string regex = mindspore(R"("dump_mode": 0)", R"("dump_mode": 1)");
    regex.replace(regex.find("[]"), 2, R"x(["name-regex(a[)"])x");
    EXPECT_THAT(faultsIn(regex), ElementsAre(HasSubstr("not a valid regular expression")));
    EXPECT_THAT(faultsIn(mindspore(R"("path": "/d",)", "")), IsEmpty());
    EXPECT_THAT(faultsIn(withMarkAndCrLf(mindspore())), IsEmpty());
}

TEST(ConfigRules, PatternsAreJudgedByTheSyntaxOfTheProducer) {
    const auto verdict = [](std::string_view pattern) -> std::string_view {
        const Result<std::optional<config::NameTest>> test = config::compileNameRegex(pattern);
        if (!test) {
            return "invalid";
        }
        if (!test->has_value()) {
            return "unchecked";
        }
        return (**test)("Default/Add-op12") ? "match" : "no match";
    };
    for (const char* pattern : {".*", "(?:Default)/[A-Z][a-z]{2}-op[0-9]{1,}", "[^(?{]*", "(.*)*2"}) {
        EXPECT_EQ(verdict(pattern), "match") << pattern;
    }
    for (const char* pattern : {"", "Add", "default/.*", R"(\(?i\{)"}) {
        EXPECT_EQ(verdict(pattern), "no match") << pattern;
    }
    for (const char* pattern : {"(?=D).*", "(?!D).*", R"(.*(d)\1.*)", ".{1,2000}", "[^]*", "[[:w:]]+"}) {
        EXPECT_EQ(verdict(pattern), "unchecked") << pattern;
    }
    for (const char* pattern : {"a[", "(a", "a)", "*a", "[z-a]", "a\\", "a{", "a{3,2}", "(?i)a", "(?<=a)b", "(?"}) {
        EXPECT_EQ(verdict(pattern), "invalid") << pattern;
    }
}

TEST(ConfigRules, Msprobe) {
    expectOneFaultEach({
        {R"({"task": "tensor"})", "error dump_path: this key is required"},
        {msprobe(R"("level": "l1")"), "must be spelled \"L1\""},
        {msprobe(R"("step": ["6-4"])"), "runs backwards"},
        {msprobe(R"("rank": [-1])"), "is not a whole number"},
        {msprobe(R"("step": 1)"), "must be an array"},
        {msprobe(R"("statistics": {"scope": ["Tensor.add.0.forward"]})"), "exactly two names"},
        {msprobe(R"("statistics": {"scope": ["add", "Tensor.add.0.forward"]})"), "\"add\" is not a full name"},
        {msprobe(R"("statistics": {"data_mode": ["all", "input"]})"), "must stand alone"},
        {msprobe(R"("statistics": {"list": ["Module.fc.Linear.forward.0"]})"), "which level L1 does not record"},
        {msprobe(R"("statistics": {"list": ["Tensor.to.3.forward"]})"), "unless risk_level is \"ALL\""},
        {msprobe(R"("statistics": {"list": ["Torch.mm.0.backward"], "data_mode": ["forward"]})"),
         "data_mode leaves out"},
        {msprobe(R"("tensor": {"list": ["mm"]})"), "warning tensor: its selection has no effect"},
        {msprobe(R"("list": ["mm"])"), "belongs inside the object \"statistics\""},
        {msprobe(R"("task": "tensor", "tensor": {"tensor_list": ["mm"]})"), "only in the task statistics"},
        {withMarkAndCrLf(msprobe(R"("level": "L0")")), "byte-order mark"},
    });
    EXPECT_EQ(parse(msprobe(R"("step": [0, "4-6"])")).steps.numbers(), (std::vector<std::int64_t>{0, 4, 5, 6}));
}

TEST(ConfigRules, DamagedTextGivesAVerdictOrAnErrorThatNamesTheFile) {
    std::size_t judged = 0;
    for (const std::string& text :
         {acl(R"("dump_step": "1-2")", R"("layer": ["a"])"), ge("ge.exec.dumpLayer=\"a\""), mindspore(),
          msprobe(R"("step": ["1-2"], "statistics": {"list": ["Tensor.to.3.forward"]})")}) {
        for (const std::string& copy : mutations(text)) {
            const Result<DumpConfig> config = parseConfig(copy, "file");
            ASSERT_EQ(config ? config->file : config.error().file, "file");
            if (config) {
                ++judged;
            }
        }
    }
    EXPECT_GT(judged, 0);
}

} // namespace
} // namespace dumpscope::test
