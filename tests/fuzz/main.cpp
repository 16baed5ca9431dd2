#include "core/base/pool.h"
#include "tests/support/fuzz_targets.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace dumpscope;
    static const ThreadLimit kOneThread(1);
    static const char* const kName = std::getenv("DUMPSCOPE_FUZZ_TARGET");
    static const auto kTarget =
        std::ranges::find(test::fuzzTargets(), kName != nullptr ? kName : "", &test::FuzzTarget::name);
    if (kTarget == test::fuzzTargets().end()) {
        std::abort();
    }
    kTarget->run({reinterpret_cast<const char*>(data), size});
    return 0;
}
