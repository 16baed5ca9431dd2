#pragma once

#include "tests/support/run_writer.h"

#include <cmath>

namespace dumpscope::test {

/// Two steps of several ranks, each with a chain of operators. The output of `net/Exp-opN` is all N + 1, but that the
/// very last one overflows. The tensors are too large to be scanned while their headers are read.
struct RanksRun : RunWriter {
    static constexpr int kRanks = 4;
    static constexpr int kOperators = 6;
    static constexpr std::size_t kTensors = std::size_t{2} * kRanks * kOperators * 2;

    RanksRun() {
        std::vector<StoredTensor> inputs;
        std::vector<StoredTensor> outputs;
        for (int op = 0; op < kOperators; ++op) {
            inputs.push_back(in(std::vector<double>(kElements, op)));
            outputs.push_back(out(std::vector<double>(kElements, op + 1)));
        }
        for (const int step : {0, 1}) {
            for (int rank = 0; rank < kRanks; ++rank) {
                if (step == 1 && rank == kRanks - 1) {
                    outputs.back() = out(std::vector<double>(kElements, HUGE_VAL));
                }
                moveTo(step, rank);
                for (int op = 0; op < kOperators; ++op) {
                    add("net/Exp-op" + std::to_string(op), {inputs[op], outputs[op]});
                }
            }
        }
    }

private:
    static constexpr std::size_t kElements = 10'000;
};

} // namespace dumpscope::test
