// Jobs of many ranks, and dumps on a network file system.
#include "tests/bench/core/benchmarks.h"
#include "tests/bench/support/datasets.h"
#include "tests/bench/support/large_job.h"

#include <fmt/format.h>

#include <filesystem>

namespace dumpscope::bench {
namespace {

using enum Goal;
using test::TempFolder;

void largeJob(const TempFolder& data) {
    const std::string run = data / "run";
    writeLargeJob(run, 1024);
    syncToDisk(run);
    const std::vector<std::string> quarter{"diagnose", run, "--no-cache", "--rank", "0-255"};
    const std::vector<std::string> whole{"diagnose", run, "--no-cache"};
    const std::vector<std::string> compare{"compare", run, run, "--no-cache"};
    const std::vector<double> times = bestTimes({commandLine(quarter), commandLine(whole), commandLine(compare),
                                                 commandLine({"diagnose", run, "--no-cache", "--rank", "0-101"})},
                                                2);
    report("diagnose, 1,024 ranks: time to a tenth", times[1] / times[3], "x", AtMost, 12,
           fmt::format("{:.2f} s", times[1]));
    report("  peak memory", peakMegabytesOf(whole), " MB", AtMost, 1000);
    report("  peak memory for 256 ranks", peakMegabytesOf(quarter), " MB", AtMost, 300);
    report("compare, 1,024 ranks: time to diagnose", times[2] / times[1], "x", AtMost, 3,
           fmt::format("{:.2f} s", times[2]));
    report("  peak memory", peakMegabytesOf(compare), " MB", AtMost, 1500);

    for (int rank = 256; rank < 1024; ++rank) {
        std::filesystem::remove_all(fmt::format("{}/step0/rank{}", run, rank));
    }
    const std::vector<double> against = bestTimes({commandLine(whole), pythonScript("json_loads.py", run)}, 3);
    report("diagnose, 256 ranks: speed to Python's json.loads", against[1] / against[0], "x", AtLeast, 4,
           fmt::format("{:.2f} s", against[0]));
}

void longStep(const TempFolder& data) {
    writeLargeJob(data.path(), 1, 3200);
    syncToDisk(data.path());
    const std::vector<std::string> diagnose{"diagnose", data.path(), "--no-cache"};
    const std::vector<double> times =
        bestTimes({commandLine(diagnose), commandLine({"diagnose", data.path(), "--no-cache", "--threads", "1"})}, 3);
    report("diagnose, one rank of 256,000 calls: peak memory", peakMegabytesOf(diagnose), " MB", AtMost, 300);
    report("  speed to one thread", times[1] / times[0], "x", AtLeast, 1.3, fmt::format("{:.2f} s", times[0]));
}

void slowFiles(const TempFolder& data) {
    constexpr int kFiles = 100'000;
    constexpr int kReadingThreads = 64;
    writeSmallNpy(data / "small", kFiles, 5000);
    writeNpySteps(data / "large", ElementType::Float16, 8);
    syncToDisk(data.path());
    const Work fromIndex = stats(data / "small", "--threads=1024");
    fromIndex();
    const std::vector<double> times =
        bestTimes({onSlowFiles(stats(data / "small")), onSlowFiles(fromIndex), onSlowFiles(stats(data / "large")),
                   onSlowFiles(parallelRead(data / "large", kReadingThreads))},
                  3);
    report("stats, 1 ms for each call: small files a second", kFiles / times[0] / 1000, " k", AtLeast, 15);
    report("  from the index", kFiles / times[1] / 1000, " k", AtLeast, 30);
    report("  large files, to a plain read on 64 threads", 100 * times[3] / times[2], "%", AtLeast, 80,
           fmt::format("{:.1f} GB/s", gigabytesIn(data / "large") / times[2]));

    writeLargeJob(data / "job", 256);
    syncToDisk(data.path());
    const Work diagnose = commandLine({"diagnose", data / "job", "--no-cache"});
    const std::vector<double> ofJob = bestTimes({onSlowFiles(diagnose), diagnose}, 3);
    report("diagnose of 256 ranks, time to fast files", ofJob[0] / ofJob[1], "x", AtMost, 2,
           fmt::format("{:.2f} s", ofJob[0]));
}

} // namespace

std::vector<Benchmark> clusterBenchmarks() {
    return {{"job", largeJob}, {"long", longStep}, {"slow", slowFiles}};
}

} // namespace dumpscope::bench
