// Inputs that nothing was tuned for, and inputs ten times as large.
#include "core/formats/numpy/npy.h"
#include "tests/bench/core/benchmarks.h"
#include "tests/bench/support/datasets.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>

namespace dumpscope::bench {
namespace {

using enum Goal;
using test::TempFolder;

std::vector<std::string> quietly(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--no-cache", "--format", "json"});
    if (arguments.front() != "bundle") {
        arguments.insert(arguments.end(), {"--output", "/dev/null"});
    }
    return arguments;
}

/// 256 files of odd sizes around 4 MB, whose elements have the bits that `make` gives for a random number.
template <class Bits, class Make>
void timeOddValues(const TempFolder& data, std::string_view what, ElementType type, Make make) {
    std::mt19937 random(1);
    std::vector<Bits> bits(5 * kMiB / sizeof(Bits));
    std::ranges::generate(bits, [&] { return static_cast<Bits>(make(random())); });
    for (std::int64_t i = 0; i < 256; ++i) {
        const Shape shape{3001 + i, 1307 / static_cast<std::int64_t>(sizeof(Bits))};
        data.write(
            fmt::format("run/{}.npy", i),
            numpy::npyHeader(type, shape)->append(asText(std::as_bytes(std::span(bits).first(*elementCount(shape))))));
    }
    syncToDisk(data / "run");
    const std::vector<double> times =
        bestTimes({commandLine(quietly({"stats", data / "run"})), plainRead(data / "run")});
    report(fmt::format("stats, {}, to plain read", what), 100 * times[1] / times[0], "%", AtLeast, 50);
}

void oddValues(const TempFolder& data) {
    using enum ElementType;
    timeOddValues<std::uint16_t>(data, "fp16 all NaN", Float16, [](auto) { return 0x7E00; });
    timeOddValues<std::uint16_t>(data, "fp16 subnormals", Float16, [](auto r) { return r & 0x83FF; });
    timeOddValues<std::uint16_t>(data, "fp16 half -Inf", Float16,
                                 [](auto r) { return r >> 31 != 0 ? 0xFC00 : 0x3000 | (r & 0x8FFF); });
    timeOddValues<std::uint16_t>(data, "fp16 half saturated", Float16,
                                 [](auto r) { return r >> 31 != 0 ? 0xFBFF : 0x3000 | (r & 0x8FFF); });
    timeOddValues<std::uint16_t>(data, "fp16 scattered zeros", Float16,
                                 [](auto r) { return r >> 24 == 0 ? 0 : 0x3000 | (r & 0x8FFF); });
    timeOddValues<std::uint16_t>(data, "fp16 half zeros", Float16,
                                 [](auto r) { return r >> 31 != 0 ? 0 : 0x3000 | (r & 0xFFF); });
    timeOddValues<std::uint32_t>(data, "fp32 all NaN", Float32, [](auto) { return 0x7FC00000; });
    timeOddValues<std::uint32_t>(data, "fp32 subnormals", Float32, [](auto r) { return r & 0x807FFFFF; });
    timeOddValues<std::uint32_t>(data, "fp32 random bits", Float32, [](auto r) { return r; });
    timeOddValues<std::uint64_t>(data, "int64", Int64, [](auto r) { return r % 50'000; });
    timeOddValues<std::uint32_t>(data, "int32", Int32, [](auto r) { return r % 50'000; });
    timeOddValues<std::uint8_t>(data, "int8", Int8, [](auto r) { return r; });
    timeOddValues<std::uint8_t>(data, "bool", Bool, [](auto r) { return r & 1; });
}

void coldCache(const TempFolder& data) {
    writeNpySteps(data / "large", ElementType::Float16, 4);
    writeSmallNpy(data / "small", 20'000, 5000);
    syncToDisk(data.path());
    for (const std::string name : {"large", "small"}) {
        evict(data / name);
        const std::vector<double> times = bestTimes(
            {commandLine(quietly({"stats", data / name})), plainRead(data / name)}, 3, [&] { evict(data / name); });
        report(fmt::format("stats, {} files not in the page cache, to plain read", name), 100 * times[1] / times[0],
               "%", AtLeast, 50);
    }
}

void tenfold(const TempFolder& data) {
    for (int rank = 0; rank < 64; ++rank) {
        writeDumpJson(data / "few", 521, rank);
        writeDumpJson(data / "many", 5210, rank);
    }
    syncToDisk(data.path());
    const auto commandsOn = [&](const std::string& run) {
        return std::vector<std::vector<std::string>>{
            {"stats", run},
            {"diagnose", run},
            {"check", run, "--recommended"},
            {"compare", run, run, "--rank", "0-31", "--reference-rank", "32-63"},
            {"bundle", run, "--output", run + ".dscope"},
            {"diagnose", run + ".dscope"},
            {"graph", run, "--rank", "0"},
            {"config", "write", run, "--op", "Torch.matmul.7.forward"}};
    };
    const auto few = commandsOn(data / "few");
    const auto many = commandsOn(data / "many");
    for (std::size_t i = 0; i < few.size(); ++i) {
        const std::vector<double> times = bestTimes({commandLine(quietly(few[i])), commandLine(quietly(many[i]))}, 2);
        const double peak = peakMegabytesOf(quietly(many[i]));
        report(fmt::format("{}{}, a million tensors: time to a tenth", many[i][0],
                           many[i][1].ends_with(".dscope") ? " of a bundle" : ""),
               times[1] / times[0], "x", AtMost, 12, fmt::format("{:.2f} s", times[1]));
        report("  peak memory", peak, " MB", AtMost, 500,
               fmt::format("{:.1f} times", peak / peakMegabytesOf(quietly(few[i]))));
    }
}

void oneSmallFile(const TempFolder& data) {
    writeSmallNpy(data.path(), 1, 1);
    report("stats on one small file", 1000 * bestTimes({commandLine({"stats", data.path()})}).front(), " ms", AtMost,
           20);
}

} // namespace

std::vector<Benchmark> scaleBenchmarks() {
    return {{"odd", oddValues}, {"cold", coldCache}, {"tenfold", tenfold}, {"start", oneSmallFile}};
}

} // namespace dumpscope::bench
