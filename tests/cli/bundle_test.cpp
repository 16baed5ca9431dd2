#include "core/base/file.h"
#include "core/demo/demo.h"
#include "tests/cli/cli_fixture.h"

#include <filesystem>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;

class BundleCli : public CliFixture {
protected:
    BundleCli() { must(writeDemo(dump)); }

    /// The lists of a report, without what says where it was read from.
    std::string listsOf(const std::string& path) const {
        std::string text;
        for (const auto& [command, key] :
             {std::pair("stats", "tensors"), {"diagnose", "findings"}, {"diagnose", "set_aside"}}) {
            const rapidjson::Document json = must(parseJson(run({command, path, "--format", "json"}).output));
            text += jsonText(jsonMember(json, key)) + jsonText(jsonMember(json, "problems"));
        }
        return text;
    }

    /// Three workers on this machine, which talk over loopback alone. `prelude` runs in each before the program.
    ProcessOutcome launch(const std::string& prelude) const {
        return run({"bundle", dump, "--shard", "auto", "--output", bundles}, {"mpirun",
                                                                              "--allow-run-as-root",
                                                                              "--oversubscribe",
                                                                              "--bind-to",
                                                                              "none",
                                                                              "--host",
                                                                              "localhost:3",
                                                                              "-n",
                                                                              "3",
                                                                              "--mca",
                                                                              "plm",
                                                                              "isolated",
                                                                              "--mca",
                                                                              "oob_tcp_if_include",
                                                                              "lo",
                                                                              "--mca",
                                                                              "btl",
                                                                              "self",
                                                                              "sh",
                                                                              "-c",
                                                                              prelude + "\nexec \"$0\" \"$@\""});
    }

    const std::string dump = own / "dump";
    const std::string bundles = own / "bundles";
};

TEST_F(BundleCli, UnderMpirunGivesWhatOneScanGivesAlsoAfterAWorkerWasKilled) {
    // The limit kills the second worker in the middle of its file, once the others are done.
    const ProcessOutcome first =
        launch("if [ $OMPI_COMM_WORLD_RANK = 1 ]; then until [ -e " + bundles + "/shard-0-of-3.dscope -a -e " +
               bundles + "/shard-2-of-3.dscope ]; do sleep 0.05; done; ulimit -f 2; fi");
    EXPECT_NE(first.status, 0);
    EXPECT_THAT(run({"stats", bundles}).output, HasSubstr("of 3 shards, number 1 is missing"));
    EXPECT_EQ(run({"bundle", bundles}).status, 3);

    const FileStamp kept = must(stampOf(bundles + "/shard-0-of-3.dscope"));
    const ProcessOutcome second = launch("");
    EXPECT_EQ(second.status, 0) << second.errors;
    EXPECT_THAT(second.errors, HasSubstr("shard-2-of-3.dscope is up to date"));
    EXPECT_TRUE(must(stampOf(bundles + "/shard-0-of-3.dscope")).hasSizeAndTimeOf(kept));
    EXPECT_EQ(listsOf(bundles), listsOf(dump));
}

TEST_F(BundleCli, TakesItsShareFromSlurmAndRedoesItWhenTheDumpChanges) {
    const std::vector<std::string> arguments{"bundle", dump, "--shard", "auto", "--output", bundles};
    const std::vector<std::string> slurm{"env", "SLURM_PROCID=0", "SLURM_NTASKS=1"};
    EXPECT_THAT(run(arguments).errors, HasSubstr("under mpirun or srun"));
    EXPECT_THAT(run(arguments, slurm).output, HasSubstr("shard-0-of-1.dscope"));
    EXPECT_THAT(run(arguments, slurm).errors, HasSubstr("up to date"));
    std::filesystem::remove(openDump(dump)[TensorId(0)].path());
    EXPECT_THAT(run(arguments, slurm).errors, testing::Not(HasSubstr("up to date")));
    EXPECT_EQ(run({"bundle", dump, "--shard", "3/3", "--output", bundles}).status, 2);
}

TEST_F(BundleCli, TellsTheGapsOfAPartThatIsUpToDate) {
    std::filesystem::resize_file(openDump(dump)[TensorId(0)].path(), 20);
    const std::vector<std::string> arguments{"bundle", dump, "--output", bundles};
    EXPECT_EQ(run(arguments).status, 3);
    const ProcessOutcome again = run(arguments);
    EXPECT_THAT(again.errors, HasSubstr("up to date"));
    EXPECT_THAT(again.output, HasSubstr("Incomplete"));
    EXPECT_EQ(again.status, 3);
}

TEST_F(BundleCli, GivesTheSameHitsAndTheirValues) {
    const std::string file = own / "run.dscope";
    const auto hitsOf = [&](const std::string& path) {
        return jsonText(
            jsonMember(must(parseJson(run({"check", path, "--recommended", "--format", "json"}).output)), "hits"));
    };
    const std::string expected = hitsOf(dump);
    EXPECT_THAT(run({"bundle", dump, "--recommended", "--output", file}).output, HasSubstr("It has the values of"));
    run({"export", dump, "--op", "*AllReduce*", "--step", "2", "--io", "output", "--output", own / "before"});
    std::filesystem::remove_all(dump);
    EXPECT_EQ(hitsOf(file), expected);
    EXPECT_EQ(
        run({"export", file, "--op", "*AllReduce*", "--step", "2", "--io", "output", "--output", own / "after"}).status,
        0);
    for (const auto& exported : std::filesystem::directory_iterator(own / "before")) {
        const std::string name = exported.path().filename();
        EXPECT_EQ(own.read("after/" + name), own.read("before/" + name));
    }
    EXPECT_EQ(run({"stats", file, "--output", file}).status, 2);
}

} // namespace
} // namespace dumpscope::test
