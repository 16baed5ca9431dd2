#pragma once

class QWidget;

namespace dumpscope::ui {

class Session;
class WatchController;

/// Asks what the bundle of the open dump is to hold and where it goes, and writes it.
void askToSaveBundle(QWidget* parent, Session& session, const WatchController& watch);

} // namespace dumpscope::ui
