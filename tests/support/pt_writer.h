#pragma once

#include "core/tensor/shape.h"

#include <string>
#include <string_view>
#include <vector>

namespace dumpscope::test {

/// A file as torch.save writes it for one tensor. `storageClass` is "FloatStorage" or the like, with or without
/// "torch.". Empty `strides` stand for row-major order.
std::string ptFile(std::string_view storageClass, std::string_view storageBytes, std::int64_t storageCount,
                   const Shape& shape, const Shape& strides, std::int64_t storageOffset = 0);

// The parts of such a file, for tests of other forms.

std::string pickledString(std::string_view text);
std::string pickledGlobal(std::string_view dottedName);

/// Pushes the six arguments that the functions which rebuild a tensor have in common.
std::string pickledTensorArguments(std::string_view storageGlobal, std::int64_t storageCount, const Shape& shape,
                                   const Shape& strides, std::int64_t storageOffset = 0);

struct ZipMember {
    std::string name;
    std::string content;
    /// Only declared: the content is written as it is.
    std::uint16_t method = 0;
};

/// Aligned and with empty local sizes, like PyTorch's, but without checksums. `wide` puts every size and offset in
/// ZIP64 records, as in a file of over 4 GiB.
std::string zipFile(const std::vector<ZipMember>& members, bool wide = false);

} // namespace dumpscope::test
