#pragma once

#include "core/base/error.h"
#include "core/catalog/records.h"

#include <functional>

namespace dumpscope::demo {

/// Holds only values that float16 has.
struct Matrix {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<float> values;

    /// Rounds each result of `valueAt(row, column)` to float16.
    static Matrix make(std::int64_t rows, std::int64_t columns,
                       const std::function<float(std::int64_t, std::int64_t)>& valueAt);

    /// An axis of extent 1 is broadcast.
    float at(std::int64_t row, std::int64_t column) const { return values[(row % rows) * columns + column % columns]; }
};

/// Writes the operators of one step of one rank, as the device would.
class Recorder {
public:
    Recorder(std::string folder, std::uint64_t startTime) : m_folder(std::move(folder)), m_time(startTime) {}

    /// Dumps one execution, and passes its output on. The matrix unit's tensors are stored in FRACTAL_NZ.
    Matrix record(std::string_view scope, std::string_view type, std::initializer_list<const Matrix*> inputs,
                  Matrix output);

    const Result<>& outcome() const { return m_outcome; }

private:
    std::string m_folder;
    std::uint64_t m_time;
    std::uint32_t m_task = 0;
    Result<> m_outcome;
};

} // namespace dumpscope::demo
