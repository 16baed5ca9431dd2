#include "ui/session/config_controller.h"

#include "core/config/config_file.h"
#include "core/report/config_report.h"

#include <utility>

namespace dumpscope::ui {

ConfigController::ConfigController(Session& session) : m_session(session) {
    connect(&session, &Session::stateChanged, this, &ConfigController::takeInventory);
    connect(&session, &Session::dumpChanged, this, &ConfigController::takeInventory);
}

void ConfigController::takeInventory() {
    const Catalog& catalog = m_session.catalog();
    if (m_inventory && m_inventory->catalog().isSameAs(catalog)) {
        return;
    }
    m_inventory.reset();
    m_reviewLane.drop();
    m_inventoryLane.drop();
    Q_EMIT inventoryDropped();
    if (m_session.state() == Session::State::Reading) {
        return;
    }
    m_inventoryLane.run([catalog](const Job& job) { return Inventory::of(catalog, job); },
                        [this](const Result<std::shared_ptr<const Inventory>>& inventory) {
                            if (!inventory) {
                                Q_EMIT inventoryFailed(inventory.error());
                                return;
                            }
                            m_inventory = *inventory;
                            Q_EMIT inventoryTaken();
                        });
}

void ConfigController::write(const ConfigRequest& request) {
    const auto work = [request, inventory = m_inventory](const Job& job) -> Outcome {
        auto config = std::make_shared<ReviewedConfig>();
        ASSIGN_OR_RETURN(config->draft, draftConfig(request, inventory, job));
        config->report = draftReport(config->draft);
        return config;
    };
    m_reviewLane.run(work, [this](const Outcome& outcome) { Q_EMIT written(outcome); });
}

void ConfigController::review(const std::string& text, const std::string& file, const TensorFilter& question) {
    const auto work = [text, file, question, inventory = m_inventory](const Job& job) -> Outcome {
        auto config = std::make_shared<ReviewedConfig>();
        config->draft.text = text;
        ASSIGN_OR_RETURN(DumpConfig parsed, parseConfig(text, file));
        ASSIGN_OR_RETURN(config->draft.review,
                         reviewConfig(std::move(parsed), inventory, ReviewDepth::Absences, question, job));
        config->report = configReport(config->draft.review);
        return config;
    };
    m_reviewLane.run(work, [this](const Outcome& outcome) { Q_EMIT reviewed(outcome); });
}

} // namespace dumpscope::ui
