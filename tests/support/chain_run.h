#pragma once

#include "tests/support/ge_text.h"
#include "tests/support/run_writer.h"

#include <cmath>

namespace dumpscope::test {

/// Two steps of `geChain`. In the second, b/Exp overflows.
inline void writeChainRun(RunWriter& run, bool withGraph = true) {
    for (const int step : {0, 1}) {
        const double x = step == 0 ? 1.3 : 30.3;
        const double y = step == 0 ? 13.46 : HUGE_VAL;
        run.moveTo(step);
        run.add("a/Mul", {in({x, 0.7}), in({2, 3}), out({2 * x, 2.1})});
        run.add("b/Exp", {in({2 * x, 2.1}), out({y, 8.17})});
        run.add("b/Neg", {in({y, 8.17}), out({-y, -8.17})});
    }
    if (withGraph) {
        run.folder.write(kGeGraphName, geChain());
    }
}

} // namespace dumpscope::test
