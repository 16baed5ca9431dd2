#pragma once

#include "core/tensor/layout.h"

#include <cstddef>

namespace dumpscope {

/// Copies the elements of a box, each `width` bytes, from their stored places to their target places. Source and
/// target are the addresses of element 0 on either side.
void copyBox(Box box, const std::byte* source, std::byte* target, std::size_t width);

/// Copies them to consecutive places from `target` on, in storage order, and returns the end.
std::byte* packBox(Box box, const std::byte* source, std::byte* target, std::size_t width);

} // namespace dumpscope
