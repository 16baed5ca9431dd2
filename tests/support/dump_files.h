#pragma once

#include "core/source/source.h"
#include "tests/support/temp_folder.h"

// Builds the files of dumps.
namespace dumpscope::test {

template <class T>
std::string bytesOf(const std::vector<T>& values) {
    return std::string(asText(std::as_bytes(std::span(values))));
}

std::string halves(const std::vector<double>& values);

/// Written here from NumPy's description of the format, not by the product.
std::string npyFile(std::string_view descr, std::string_view shape, std::string_view payload, bool fortranOrder = false,
                    int version = 1);
std::string floatNpy(const std::vector<float>& values);

struct StoredTensor {
    Direction io;
    TensorSpec spec;
    std::string payload;
};

StoredTensor floats(Direction io, const std::vector<float>& values);
std::string containerFile(std::string_view opName, const std::vector<StoredTensor>& tensors,
                          std::vector<Attribute> attributes = {});

/// A path in MindSpore's layout, for rank 0 and graph 0.
std::string mindsporePath(int step, std::string_view op, std::string_view port = "output.0", int time = 1);
/// A path in CANN's layout, for model 1.
std::string cannPath(int rank, int step, std::string_view type, std::string_view name, int task);

/// Reads and scans without an index.
Catalog openDump(const std::string& path, ReadOptions options = {});

/// "op input 0" for each tensor, in order.
std::vector<std::string> tensorNames(const Catalog& catalog);
std::vector<std::string> problemTexts(const Catalog& catalog);

} // namespace dumpscope::test
