#include "tests/support/dump_files.h"

#include "core/formats/cann/container_writer.h"
#include "core/formats/cann/file_name.h"
#include "core/ops/names.h"
#include "core/source/scan.h"
#include "core/tensor/float_codec.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::test {

std::string halves(const std::vector<double>& values) {
    std::vector<std::uint16_t> bits(values.size());
    std::ranges::transform(values, bits.begin(), encodeFloat16);
    return bytesOf(bits);
}

std::string npyFile(std::string_view descr, std::string_view shape, std::string_view payload, bool fortranOrder,
                    int version) {
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", descr,
                                           fortranOrder ? "True" : "False", shape);
    const std::string length =
        bytesOf(std::vector{static_cast<std::uint32_t>(header.size())}).substr(0, version == 1 ? 2 : 4);
    return std::string("\x93NUMPY") + static_cast<char>(version) + '\0' + length + header + std::string(payload);
}

std::string floatNpy(const std::vector<float>& values) {
    return npyFile("<f4", fmt::format("({},)", values.size()), bytesOf(values));
}

StoredTensor floats(Direction io, const std::vector<float>& values) {
    return {io, {.type = ElementType::Float32, .shape = Shape{std::ssize(values)}}, bytesOf(values)};
}

std::string containerFile(std::string_view opName, const std::vector<StoredTensor>& tensors,
                          std::vector<Attribute> attributes) {
    OperatorEntry op{.name = std::string(opName), .attributes = std::move(attributes)};
    std::vector<std::string> payloads;
    for (const StoredTensor& tensor : tensors) {
        op.tensors.push_back({.io = tensor.io, .array = {tensor.spec}});
        payloads.push_back(tensor.payload);
    }
    return cann::containerBytes(op, payloads, 0);
}

std::string mindsporePath(int step, std::string_view op, std::string_view port, int time) {
    const std::string_view type = op.find("-op") == std::string_view::npos ? "Parameter" : op.substr(0, op.find("-op"));
    return fmt::format("rank_0/Net/0/{}/{}.{}.0.0.{}.{}.DefaultFormat.npy", step, type, op, time, port);
}

std::string cannPath(int rank, int step, std::string_view type, std::string_view name, int task) {
    return fmt::format("20260101000000/{}/net/1/{}/{}.{}.{}.7.{}", rank, step, type, fileSpelling(name), task,
                       1767225600000000 + std::int64_t{task} * 10);
}

Catalog openDump(const std::string& path, ReadOptions options) {
    return must(scan(must(openSource({path}, std::move(options))->read({})), {}));
}

std::vector<std::string> tensorNames(const Catalog& catalog) {
    std::vector<std::string> names;
    catalog.forEach([&](const TensorView& t) {
        names.push_back(fmt::format("{} {} {}", t.op(), directionName(t.io()), t.slot()));
    });
    return names;
}

std::vector<std::string> problemTexts(const Catalog& catalog) {
    std::vector<std::string> texts;
    for (const Error& problem : catalog.problems()) {
        texts.push_back(problem.text());
    }
    return texts;
}

} // namespace dumpscope::test
