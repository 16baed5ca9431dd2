#include "core/demo/recorder.h"

#include "core/base/output.h"
#include "core/formats/cann/container_writer.h"
#include "core/formats/cann/file_name.h"
#include "core/ops/names.h"
#include "core/tensor/device_layout.h"
#include "core/tensor/float_codec.h"

#include <fmt/core.h>

#include <array>

namespace dumpscope::demo {
namespace {

constexpr int kStream = 3;
constexpr std::uint64_t kMicrosecondsPerOperator = 40;
/// Kernels may leave anything in padding. A NaN shows that it is not counted.
constexpr std::uint16_t kPadding = 0x7E00;

std::string payloadOf(const Matrix& matrix, bool blocked, TensorSpec& spec) {
    const Shape shape{matrix.rows, matrix.columns};
    const DeviceLayout device = blocked ? *makeDeviceLayout(DeviceFormat::FractalNZ, shape, "MK", {})
                                        : DeviceLayout{Layout::rowMajor(shape), shape};
    spec = {.type = ElementType::Float16,
            .format = blocked ? "FRACTAL_NZ" : "ND",
            .shape = device.deviceShape,
            .logicalShape = shape};
    std::vector<std::uint16_t> stored(static_cast<std::size_t>(*elementCount(device.deviceShape)), kPadding);
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
        for (std::int64_t column = 0; column < matrix.columns; ++column) {
            stored[device.layout.offsetOf(std::array{row, column})] = encodeFloat16(matrix.at(row, column));
        }
    }
    return std::string(asText(std::as_bytes(std::span(stored))));
}

} // namespace

Matrix Matrix::make(std::int64_t rows, std::int64_t columns,
                    const std::function<float(std::int64_t, std::int64_t)>& valueAt) {
    Matrix matrix{rows, columns};
    for (std::int64_t i = 0; i < rows * columns; ++i) {
        const std::uint16_t bits = encodeFloat16(valueAt(i / columns, i % columns));
        matrix.values.push_back(static_cast<float>(decodeFloat(ElementType::Float16, bits)));
    }
    return matrix;
}

Matrix Recorder::record(std::string_view scope, std::string_view type, std::initializer_list<const Matrix*> inputs,
                        Matrix output) {
    OperatorEntry op{.name = fmt::format("{}/{}-op{}", scope, type, m_task),
                     .attributes = {{"origin", "synthetic: computed by the Dumpscope demo, not on an Ascend device"}}};
    std::vector<std::string> payloads;
    const auto add = [&](Direction io, const Matrix& matrix) {
        op.tensors.push_back({.io = io});
        payloads.push_back(payloadOf(matrix, type == "MatMul", op.tensors.back().array.spec));
    };
    for (const Matrix* input : inputs) {
        add(Direction::Input, *input);
    }
    add(Direction::Output, output);

    m_time += kMicrosecondsPerOperator;
    const std::string path =
        fmt::format("{}/{}.{}.{}.{}.{}", m_folder, type, fileSpelling(op.name), m_task++, kStream, m_time);
    m_outcome = m_outcome.and_then([&] { return createFolders(m_folder); }).and_then([&] {
        return writeFile(path, cann::containerBytes(op, payloads, m_time));
    });
    return output;
}

} // namespace dumpscope::demo
