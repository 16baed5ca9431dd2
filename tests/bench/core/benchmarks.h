#pragma once

#include "tests/bench/support/harness.h"

namespace dumpscope::bench {

std::vector<Benchmark> scanBenchmarks();
std::vector<Benchmark> analysisBenchmarks();
std::vector<Benchmark> viewBenchmarks();

} // namespace dumpscope::bench
