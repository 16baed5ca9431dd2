#include "ui/widgets/color_scale.h"

#include "ui/widgets/theme.h"

#include <array>
#include <cmath>

namespace dumpscope::ui {
namespace {

QRgb along(const std::array<QRgb, 5>& stops, double position) {
    const double scaled = std::clamp(std::isnan(position) ? 0 : position, 0.0, 1.0) * 3.9999;
    const auto index = static_cast<std::size_t>(scaled);
    const auto channel = [&](int (*get)(QRgb)) {
        return static_cast<int>(
            std::lerp(get(stops[index]), get(stops[index + 1]), scaled - static_cast<double>(index)));
    };
    return qRgb(channel(qRed), channel(qGreen), channel(qBlue));
}

} // namespace

QRgb sequentialColor(double position) {
    return along({0xEEF5EC, 0xB4D9BE, 0x62AE96, 0x2A7A72, 0x10383F}, theme().isDark ? 1 - position : position);
}

QRgb divergingColor(double position) {
    return theme().isDark ? along({0xB9AEE6, 0x6F64A0, 0x2B2F37, 0x3B8570, 0x9BDDBB}, position)
                          : along({0x453A7A, 0x9C93C8, 0xF3F3F1, 0x74B79C, 0x14594C}, position);
}

} // namespace dumpscope::ui
