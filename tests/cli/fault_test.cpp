// The program in a hostile place: a full disk, few files, no cache, and input past its limits.
#include "core/base/compression.h"
#include "core/demo/demo.h"
#include "tests/cli/cli_fixture.h"
#include "tests/support/pt_writer.h"

#include <sys/stat.h>

#include <filesystem>

namespace dumpscope::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Faults : public CliFixture {
protected:
    Faults() { must(writeDemo(dump)); }

    ProcessOutcome runAfter(const std::string& shellCommands, const std::vector<std::string>& arguments) const {
        return run(arguments, {"sh", "-c", shellCommands + "; exec \"$0\" \"$@\""});
    }

    std::string indexFile() const {
        for (const auto& entry : fs::directory_iterator(own / "cache/dumpscope")) {
            if (entry.path().extension() == ".index") {
                return "cache/dumpscope/" + entry.path().filename().string();
            }
        }
        return {};
    }

    const std::string dump = own / "dump";
};

TEST_F(Faults, EarlierFilesSurviveAFullDiskAndAKill) {
    const std::vector<std::vector<std::string>> commands{{"stats", dump, "--output", own / "report.csv"},
                                                         {"bundle", dump, "--output", own / "run.dscope"}};
    for (const auto& command : commands) {
        ASSERT_EQ(run(command).status, 0);
    }
    const auto contents = [&] { return own.read("report.csv") + own.read("run.dscope") + own.read(indexFile()); };
    const std::string before = contents();
    fs::remove(openDump(dump)[TensorId(0)].path());
    for (const auto& command : commands) {
        // Past this limit a write fails if the signal is ignored, and kills the process if not.
        const ProcessOutcome full = runAfter("trap '' XFSZ; ulimit -f 2", command);
        EXPECT_EQ(full.status, 2);
        EXPECT_THAT(full.errors, testing::AllOf(HasSubstr(command.back() + ": cannot be written"),
                                                HasSubstr("The index was not saved")));
        EXPECT_GT(runAfter("ulimit -c 0; ulimit -f 2", command).status, 128);
    }
    EXPECT_GT(runAfter("ulimit -c 0; ulimit -f 2", {"diagnose", dump}).status, 128);
    EXPECT_EQ(contents(), before);
}

TEST_F(Faults, ResultsAreTheSameWithNoCacheAndWithFewFiles) {
    const std::string rules = own.write("rules.toml", "[[watchpoint]]\ncondition = 'not_changed'\n");
    for (int shard = 0; shard < 20; ++shard) {
        run({"bundle", dump, "--shard", std::to_string(shard) + "/20", "--output", own / "shards"});
    }
    for (std::vector<std::string> command : std::vector<std::vector<std::string>>{{"diagnose", dump},
                                                                                  {"check", dump, "--watch", rules},
                                                                                  {"compare", dump, dump},
                                                                                  {"diagnose", own / "shards"}}) {
        command.insert(command.end(), {"--format", "json", "--threads", "2"});
        const ProcessOutcome expected = run(command);
        for (const char* hardship :
             {"export XDG_CACHE_HOME=/dev/null/cache", "export XDG_CACHE_HOME=/dev/null/cache; ulimit -n 16"}) {
            const ProcessOutcome outcome = runAfter(hardship, command);
            EXPECT_EQ(outcome.status, expected.status) << command.front() << " after " << hardship;
            EXPECT_TRUE(outcome.output == expected.output) << command.front() << " after " << hardship;
        }
    }
}

TEST_F(Faults, AFifoIsAProblemAndNotAWait) {
    const std::string first = openDump(dump)[TensorId(0)].path();
    fs::remove(first);
    for (const std::string& path : {first, dump + "/plog-1_2.log", dump + "/model.om"}) {
        ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
    }
    const ProcessOutcome outcome = run({"diagnose", dump});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("not a regular file"));
    EXPECT_EQ(run({"stats", dump, "--format", "csv"}).status, 3);
}

struct Excess {
    std::string name;
    std::string start;
    /// The rest is a hole in the file.
    std::uint64_t size;
    std::string option;
};

std::string eightBytes(std::uint64_t number) {
    return bytesOf<std::uint64_t>({number});
}

/// A bundle whose manifest would unpack to 256 MiB.
std::string bomb() {
    const std::string frame = compress(std::string(256 * kMiB, '\0')).substr(0, 16 * kKiB);
    return "DSCOPE\r\n" + eightBytes(1) + frame + eightBytes(16) + eightBytes(frame.size()) +
           eightBytes(checksumOf(frame)) + "DSCOPE\r\n";
}

TEST_F(Faults, InputPastALimitIsRefusedInASecondOfWorkAndAGigabyte) {
#ifdef DUMPSCOPE_SANITIZED
    const std::string limits = "true";
#else
    const std::string limits = "ulimit -d 1000000; ulimit -t 1";
#endif
    const std::vector<Excess> excesses{
        {"Add.op.1.2.1767225600000001", eightBytes(3 * kGiB), 4 * kGiB},
        {"header.npy", std::string("\x93NUMPY\2\0\xFF\xFF\xFF\x7F", 12), 4 * kGiB},
        {"shape.npy", npyFile("<f4", "(4000000000, 4000000000)", "")},
        {"pickle.pt", zipFile({{"a/data.pkl", std::string(2 * kMiB, '(')}})},
        {"deflated.pt", zipFile({{"a/data.pkl", "x", 8}})},
        {"view.pt", ptFile("FloatStorage", std::string(8192, '\0'), 2048, {256, 256, 256, 256, 256}, {1, 1, 1, 1, 1})},
        {"huge/dump.json", "{", 3 * kGiB},
        {"deep/dump.json", "{\"data\": " + std::string(kMiB, '[')},
        {"huge/statistic.csv", "Op Type,", 3 * kGiB},
        {"bomb.dscope", bomb()},
        {"rules.toml", "#", 3 * kGiB, "--watch"},
        {"names.csv", "a,b", 3 * kGiB, "--mapping"}};
    for (const Excess& excess : excesses) {
        const std::string path = own.write("excess/" + excess.name, excess.start);
        fs::resize_file(path, std::max<std::uint64_t>(excess.size, excess.start.size()));
        const ProcessOutcome outcome = runAfter(
            limits, excess.option == "--watch"     ? std::vector<std::string>{"check", dump, "--watch", path}
                    : excess.option == "--mapping" ? std::vector<std::string>{"compare", dump, dump, "--mapping", path}
                                                   : std::vector<std::string>{"stats", path});
        EXPECT_THAT(outcome.status, testing::AnyOf(2, 3)) << excess.name;
        EXPECT_THAT(outcome.output + outcome.errors,
                    testing::AllOf(HasSubstr(path), testing::Not(HasSubstr("bad_alloc"))))
            << excess.name;
    }
}

} // namespace
} // namespace dumpscope::test
