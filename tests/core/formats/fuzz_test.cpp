#include "core/base/file.h"
#include "tests/support/fuzz_targets.h"
#include "tests/support/mutations.h"
#include "tests/support/temp_folder.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace dumpscope::test {
namespace {

class Fuzz : public testing::TestWithParam<FuzzTarget> {};

TEST_P(Fuzz, SurvivesMutationsAndEarlierFindings) {
    const TempFolder seeds;
    for (const std::string& seed : GetParam().seeds()) {
        seeds.write("seed", seed);
        for (const std::string& input : mutations(seed, 200)) {
            EXPECT_NO_THROW(GetParam().run(input));
        }
    }
    for (const auto& finding : std::filesystem::directory_iterator(DUMPSCOPE_TEST_DATA "/findings")) {
        EXPECT_NO_THROW(GetParam().run(must(readFile(finding.path().string(), kMiB)))) << finding.path();
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzz, testing::ValuesIn(fuzzTargets().begin(), fuzzTargets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

} // namespace

} // namespace dumpscope::test
