#pragma once

class QCustomPlot;

namespace dumpscope::ui {

/// Gives a plot the look of the theme.
void restyleAndReplot(QCustomPlot& plot);

} // namespace dumpscope::ui
