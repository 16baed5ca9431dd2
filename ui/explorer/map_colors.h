#pragma once

#include "core/explore/tile.h"

#include <QColor>

namespace dumpscope::ui {

enum class ColorScale : std::uint8_t { Linear, Logarithmic, Diverging };

/// Turns values into colours. Bad values have their own, whatever the scale.
struct MapColors {
    QRgb of(double value) const;
    /// Of a pixel: transparent outside the tensor, and faded outside a highlighted range.
    QRgb of(const Tile& tile, std::size_t pixel) const;
    /// `position` runs from 0 to 1 along the legend.
    QRgb at(double position) const;
    /// The values at the two ends of the legend.
    ValueRange ends() const;

    bool operator==(const MapColors&) const = default;

    ColorScale scale = ColorScale::Linear;
    ValueRange range{0, 0};
    ElementType limits = ElementType::Untyped;
    bool isHighlighting = false;
    /// Pales ordinary values, so that bad ones stand out.
    bool isPale = false;
    bool isDark = false;
};

ColorScale usualScale(const TensorView& tensor);

/// Black or white, whichever can be read on this colour.
QColor inkOn(QRgb background);

} // namespace dumpscope::ui
