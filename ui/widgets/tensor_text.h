#pragma once

#include "core/catalog/query.h"
#include "ui/widgets/strings.h"

// How tensors are put into words, alike in every panel.
namespace dumpscope::ui {

/// "float16", or "float16?" for a guess.
QString typeText(const TensorForm& form);
QString shapeString(const std::optional<Shape>& shape);
/// "float16 · 24×40 · FRACTAL_NZ"
QString formText(const TensorForm& form);

/// A count, or what recorded extremes prove in its place: "some" or "none". Empty if it is unknown.
QString presenceText(std::optional<std::uint64_t> count, std::optional<bool> any);

/// "24 NaN, 1 +Inf", or else the range of the values, or else why there is neither.
QString conditionText(const TensorView& tensor);

} // namespace dumpscope::ui
