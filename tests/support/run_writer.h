#pragma once

#include "tests/support/dump_files.h"

namespace dumpscope::test {

/// A float16 tensor; flat if no shape is given.
StoredTensor halfTensor(Direction io, const std::vector<double>& values, const Shape& shape = {});

inline StoredTensor in(const std::vector<double>& values, const Shape& shape = {}) {
    return halfTensor(Direction::Input, values, shape);
}

inline StoredTensor out(const std::vector<double>& values, const Shape& shape = {}) {
    return halfTensor(Direction::Output, values, shape);
}

/// Writes operators one after another, as a CANN dump.
class RunWriter {
public:
    /// Each rank's clock starts at another time.
    void moveTo(int step, int rank = 0);
    /// The type is the last part of the name, up to any "-".
    void add(std::string_view name, const std::vector<StoredTensor>& tensors);

    TempFolder folder;

private:
    int m_step = 0;
    int m_rank = 0;
    int m_task = 0;
};

} // namespace dumpscope::test
