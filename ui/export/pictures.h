#pragma once

#include "ui/session/session.h"

#include <QRectF>

class QPainter;
class QWidget;

namespace dumpscope::ui {

/// Asks for a file, and saves what `paint` draws within `bounds` as PNG or, if `offersSvg`, as SVG.
/// `paint` runs on another thread, so it must own what it draws.
void askToSavePicture(QWidget* parent, Session& session, const QString& name, const QRectF& bounds, bool offersSvg,
                      std::function<void(QPainter&)> paint);

/// Saves a widget as it looks now.
void askToSaveWidget(QWidget* widget, Session& session, const QString& name);

} // namespace dumpscope::ui
