#include "ui/explorer/map_colors.h"

#include "ui/widgets/color_scale.h"
#include "ui/widgets/theme.h"

#include <algorithm>
#include <cmath>

namespace dumpscope::ui {
namespace {

constexpr int kOctaves = 16;

} // namespace

QRgb MapColors::of(double value) const {
    if (const Health health = healthOf(value, limits); isBad(health)) {
        return theme().colorOf(health).rgb();
    }
    const auto [low, high] = ends();
    if (!(high / 2 > low / 2)) {
        return at(0.5);
    }
    return at(scale == ColorScale::Logarithmic ? 1 + std::log2(std::max(std::abs(value), low) / high) / kOctaves
                                               : (value / 2 - low / 2) / (high / 2 - low / 2));
}

QRgb MapColors::of(const Tile& tile, std::size_t pixel) const {
    const std::uint8_t marks = tile.marks[pixel];
    if ((marks & Tile::Filled) == 0) {
        return 0;
    }
    const double value = tile.values[pixel];
    const bool isOutsideHighlight = isHighlighting && (marks & Tile::Highlighted) == 0;
    const bool isFaded = (marks & Tile::Padding) != 0 || (isOutsideHighlight && !isBad(healthOf(value, limits)));
    const QRgb color = of(value);
    return isFaded ? qRgba(qRed(color), qGreen(color), qBlue(color), 36) : color;
}

QRgb MapColors::at(double position) const {
    const QRgb color = scale == ColorScale::Diverging ? divergingColor(position) : sequentialColor(position);
    const auto halved = [](QRgb rgb) { return (rgb & 0xFEFEFEU) >> 1; };
    return isPale ? 0xFF000000U + halved(color) + halved(theme().surface.rgb()) : color;
}

ValueRange MapColors::ends() const {
    const double largest = std::max(std::abs(range.low), std::abs(range.high));
    switch (scale) {
    case ColorScale::Diverging:
        return {0 - largest, largest};
    case ColorScale::Logarithmic:
        return {std::ldexp(largest, -kOctaves), largest};
    case ColorScale::Linear:
        break;
    }
    return range;
}

ColorScale usualScale(const TensorView& tensor) {
    constexpr std::int64_t kMostCellsOnScreen = 300'000;
    // Where a pixel shows the largest of many, its sign is noise.
    if (tensor.form().count() > kMostCellsOnScreen && traits(tensor.form().type()).isFloating()) {
        return ColorScale::Logarithmic;
    }
    return toDouble(tensor.statistics().min().value_or(0.0)) < 0 ? ColorScale::Diverging : ColorScale::Linear;
}

QColor inkOn(QRgb background) {
    if (qAlpha(background) < 128) {
        return theme().dim;
    }
    return qGray(background) > 135 ? Qt::black : Qt::white;
}

} // namespace dumpscope::ui
