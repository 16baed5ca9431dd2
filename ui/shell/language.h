#pragma once

#include "core/base/language.h"

class QMenu;

namespace dumpscope::ui {

class MainWindow;

/// What the user chose, or else the system's.
Language preferredLanguage();

/// For core and the window. Call it before any window is made.
void applyLanguage(Language language);

/// A choice starts the program again, on the same dump.
void addLanguageMenu(QMenu& parent, MainWindow& window);

} // namespace dumpscope::ui
