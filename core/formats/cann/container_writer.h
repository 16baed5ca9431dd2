#pragma once

#include "core/catalog/records.h"

#include <span>

namespace dumpscope::cann {

/// The bytes that precede the payloads of a version-2.0 container. The payloads follow in the order of `op.tensors`,
/// each of the size in its spec. Attributes named "log" become the log text of an exception dump.
std::string containerHeader(const OperatorEntry& op, std::uint64_t time);

/// A whole container, with one payload for each tensor. Sizes are taken from the payloads.
std::string containerBytes(OperatorEntry op, std::span<const std::string> payloads, std::uint64_t time);

} // namespace dumpscope::cann
