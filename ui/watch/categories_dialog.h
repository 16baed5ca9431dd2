#pragma once

class QWidget;

namespace dumpscope::ui {

class WatchController;

/// Lets the user say what counts as a weight, a gradient and so on.
void editCategories(QWidget* parent, WatchController& watch);

} // namespace dumpscope::ui
