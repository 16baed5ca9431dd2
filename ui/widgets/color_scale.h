#pragma once

#include <QColor>

// Scales for ordinary values. They avoid the colours of NaN, Inf and saturation, which must stand out on them.
namespace dumpscope::ui {

/// `position` runs from 0 to 1, and is clamped.
QRgb sequentialColor(double position);
/// Neutral at one half.
QRgb divergingColor(double position);

} // namespace dumpscope::ui
