#pragma once

#include "core/base/file.h"
#include "core/catalog/records.h"
#include "core/formats/cann/kernel_description.h"

#include <span>

namespace dumpscope::cann {

/// Proposes element types for the untyped entries of an exception dump, and marks each as a guess.
///
/// The descriptions whose arguments fit the entries' sizes and shapes come first. Where they disagree, or none fits,
/// the width follows from size and shape, and a sample of the values chooses among the types of that width.
void guessTypes(const File& file, std::span<const KernelDescription> descriptions, OperatorEntry& op);

} // namespace dumpscope::cann
