#pragma once

#include "core/config/draft.h"
#include "core/report/report.h"
#include "ui/session/session.h"

namespace dumpscope::ui {

/// A report with what it points into. For a text that was only checked, the draft has just that and its review.
struct ReviewedConfig {
    ConfigDraft draft;
    Report report;
};

/// Writes and reviews dump configurations against whichever dump is open.
class ConfigController : public QObject {
    Q_OBJECT

public:
    using Outcome = Result<std::shared_ptr<const ReviewedConfig>>;

    explicit ConfigController(Session& session);

    /// Lists the operators of the dump and its graphs, unless that is done. It is repeated when the dump changes.
    void takeInventory();
    /// Null until `inventoryTaken`. Nothing can be written or reviewed without it.
    const std::shared_ptr<const Inventory>& inventory() const { return m_inventory; }

    void write(const ConfigRequest& request);
    /// `question` selects the operators whose absence from the dump is to be explained.
    void review(const std::string& text, const std::string& file, const TensorFilter& question);
    /// Gives up what is being written or reviewed.
    void drop() { m_reviewLane.drop(); }

Q_SIGNALS:
    void inventoryDropped();
    void inventoryTaken();
    void inventoryFailed(const dumpscope::Error& error);
    void written(const dumpscope::ui::ConfigController::Outcome& outcome);
    void reviewed(const dumpscope::ui::ConfigController::Outcome& outcome);

private:
    Session& m_session;
    std::shared_ptr<const Inventory> m_inventory;
    JobLane m_inventoryLane;
    JobLane m_reviewLane;
};

} // namespace dumpscope::ui
