#pragma once

#include "ui/session/session.h"

class QWidget;

// What can be done with tensors, from whichever panel shows them.
namespace dumpscope::ui {

/// Asks for a file if there is one tensor, and for a folder if there are more.
void exportTensorsAsNpy(QWidget* parent, Session& session, const Catalog& catalog, std::vector<TensorId> tensors);

/// Whether the dump leaves the tensor's type to the user.
bool canReinterpret(const TensorView& tensor);
void askToReinterpret(QWidget* parent, Session& session, const TensorView& tensor);

} // namespace dumpscope::ui
