#pragma once

#include "core/config/request.h"

class QAction;
class QWidget;

namespace dumpscope::ui {

class Session;

/// Opens the dialog that writes, checks and explains dump configurations, beside the window.
void openConfigDialog(QWidget* parent, Session& session, const ConfigRequest& request);

/// For a menu: opens it for the selected tensor.
QAction* configDialogAction(QWidget* parent, Session& session);

} // namespace dumpscope::ui
