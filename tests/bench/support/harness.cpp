#include "tests/bench/support/harness.h"

#include "core/base/output.h"
#include "core/base/pool.h"
#include "core/base/system/process.h"
#include "core/source/folder/discovery.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <thread>

namespace dumpscope::bench {
namespace {

using test::must;

Work process(std::vector<std::string> arguments, const std::vector<int>& goodStatuses = {0}) {
    return [request = ProcessRequest{.arguments = std::move(arguments), .input = ""}, goodStatuses] {
        const ProcessOutcome outcome = must(runProcess(request, {}));
        if (std::ranges::count(goodStatuses, outcome.status) == 0) {
            throw std::runtime_error(request.arguments[0] + " failed: " + outcome.errors);
        }
    };
}

std::vector<std::string> filesIn(const std::string& folder) {
    std::vector<std::string> paths;
    for (const Folder& found : must(discover({&folder, 1}, {})).folders) {
        for (const std::string_view name : found.names) {
            paths.push_back(found.pathOf(name));
        }
    }
    return paths;
}

int descriptorOf(const os::Handle& file) {
    return static_cast<int>(file.number());
}

void readOneFile(const std::string& path, const os::Handle* copy) {
    thread_local Buffer buffer;
    const std::span<std::byte> block = buffer.take(256 * kKiB);
    const os::Handle source(::open(path.c_str(), O_RDONLY));
    ssize_t got = std::ssize(block);
    for (off_t at = 0; got == std::ssize(block); at += got) {
        got = ::pread(descriptorOf(source), block.data(), block.size(), at);
        if (got < 0) {
            throw std::runtime_error("cannot read " + path);
        }
        if (copy != nullptr && ::write(descriptorOf(*copy), block.data(), static_cast<std::size_t>(got)) != got) {
            throw std::runtime_error("cannot copy " + path);
        }
    }
}

} // namespace

std::vector<double> bestTimes(const std::vector<Work>& works, int rounds, const Work& between) {
    std::vector<double> best(works.size(), HUGE_VAL);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < works.size(); ++i) {
            const auto start = std::chrono::steady_clock::now();
            works[i]();
            best[i] =
                std::min(best[i], std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            if (between) {
                between();
            }
        }
    }
    return best;
}

Work commandLine(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), DUMPSCOPE_CLI);
    return process(std::move(arguments), {0, 1, 3});
}

Work stats(const std::string& folder, const std::string& cacheOption) {
    return commandLine({"stats", folder, "--format", "json", "--output", "/dev/null", cacheOption});
}

Work plainRead(const std::string& folder) {
    return plainCopy(folder, {});
}

Work parallelRead(const std::string& folder, int threads) {
    return process(
        {std::filesystem::read_symlink("/proc/self/exe"), "--parallel-read", folder, std::to_string(threads)});
}

Work onSlowFiles(Work work) {
    return [slowed = std::move(work)] {
        ::setenv("LD_PRELOAD", DUMPSCOPE_SLOW_FILES, 1);
        slowed();
        ::unsetenv("LD_PRELOAD");
    };
}

Work plainCopy(const std::string& folder, const std::string& target) {
    return process({std::filesystem::read_symlink("/proc/self/exe"), "--plain-read", folder, target});
}

Work pythonScript(std::string_view script, const std::string& folder) {
    return process({"/usr/bin/python3", fmt::format("{}/{}", DUMPSCOPE_BENCH_SCRIPTS, script), folder});
}

double peakMegabytesOf(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {std::filesystem::read_symlink("/proc/self/exe"), "--peak"});
    return std::stod(must(runProcess({.arguments = std::move(arguments), .input = ""}, {})).output) / 1000;
}

void printPeakOf(const std::vector<std::string>& arguments) {
    commandLine(arguments)();
    rusage usage{};
    ::getrusage(RUSAGE_CHILDREN, &usage);
    fmt::print("{}\n", usage.ru_maxrss);
}

void evict(const std::string& folder) {
    for (const std::string& path : filesIn(folder)) {
        ::posix_fadvise(descriptorOf(os::Handle(::open(path.c_str(), O_RDONLY))), 0, 0, POSIX_FADV_DONTNEED);
    }
}

void readAllFiles(const std::string& folder, const std::string& target) {
    const std::vector<std::string> paths = filesIn(folder);
    if (!target.empty()) {
        must(createFolders(target));
    }
    const std::size_t filesAtOnce = std::max<std::size_t>(paths.size() / 1000, 1);
    parallelForRanges(paths.size(), filesAtOnce, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const os::Handle copy(target.empty() ? -1 : ::creat(fmt::format("{}/{}", target, i).c_str(), 0600));
            readOneFile(paths[i], target.empty() ? nullptr : &copy);
        }
    });
}

void readOnThreads(const std::string& folder, int threads) {
    const std::vector<std::string> paths = filesIn(folder);
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> readers(threads);
    for (std::jthread& reader : readers) {
        reader = std::jthread([&] {
            for (std::size_t i = next++; i < paths.size(); i = next++) {
                readOneFile(paths[i], nullptr);
            }
        });
    }
}

void syncToDisk(const std::string& folder) {
    ::syncfs(descriptorOf(os::openFolder(folder)));
}

double gigabytesIn(const std::string& folder) {
    syncToDisk(folder);
    double bytes = 0;
    for (const std::string& path : filesIn(folder)) {
        bytes += static_cast<double>(must(stampOf(path)).size);
    }
    return bytes / 1e9;
}

void runBenchmarks(const std::vector<Benchmark>& benchmarks, const std::vector<std::string>& wanted) {
    for (const Benchmark& benchmark : benchmarks) {
        if (wanted.empty() || std::ranges::count(wanted, benchmark.name) > 0) {
            const test::TempFolder data;
            ::setenv("XDG_CACHE_HOME", (data / ".cache").c_str(), 1);
            fmt::print("\n[{}]\n", benchmark.name);
            benchmark.run(data);
        }
    }
}

void report(std::string_view what, double value, std::string_view unit, Goal goal, double target,
            std::string_view detail) {
    const bool met = goal == Goal::AtLeast ? value >= target : value <= target;
    fmt::print("{:<54} {:>7.3g}{:<5} {} {:<4} {:<6} {}\n", what, value, unit,
               goal == Goal::AtLeast ? ">=" : "<=", target, met ? "ok" : "MISSED", detail);
    (void)std::fflush(stdout);
}

} // namespace dumpscope::bench
