#include "ui/session/compare_controller.h"

#include "ui/tensor_table/tensor_text.h"
#include "ui/widgets/text.h"

namespace dumpscope::ui {
namespace {

constexpr std::size_t kMostPlotPoints = 1500;

struct Outcome {
    std::shared_ptr<const Comparison> comparison;
    std::vector<PairId> profile;
};

} // namespace

CompareController::CompareController(Session& session) : m_session(session) {
    session.track(m_lane);
    connect(&session, &Session::dumpChanged, this, [this] { setReference({}); });
    connect(&session, &Session::stateChanged, this, &CompareController::compare);
    connect(&session, &Session::filterChanged, this, [this] {
        if (m_places != std::pair(m_session.filter().steps, m_session.filter().ranks)) {
            compare();
        }
    });
}

void CompareController::setSettings(CompareSettings settings) {
    if (settings.reference != m_settings.reference) {
        m_coverage = {};
        m_reader =
            settings.reference.empty()
                ? nullptr
                : std::make_shared<RunReader>(settings.reference,
                                              ReadOptions{.cacheFolder = defaultCacheFolder(), .willReadAgain = true});
    }
    m_settings = std::move(settings);
    compare();
}

void CompareController::setReference(std::vector<std::string> paths) {
    setSettings({.reference = std::move(paths), .tolerance = m_settings.tolerance});
}

void CompareController::compare() {
    m_lane.drop();
    const TensorFilter& filter = m_session.filter();
    m_places = {filter.steps, filter.ranks};
    if (m_settings.reference.empty() || m_session.state() != Session::State::Ready) {
        publish(nullptr, m_settings.reference.empty() ? QString()
                         : m_session.isLoading()      ? tr("Waiting for the scan…")
                                                      : tr("The scan was stopped. Reload to compare."));
        return;
    }
    const CompareRequest start{{m_session.catalog(), filter.steps, filter.ranks},
                               {m_session.catalog(), m_settings.steps.empty() ? filter.steps : m_settings.steps,
                                m_settings.ranks.empty() ? filter.ranks : m_settings.ranks},
                               {},
                               {},
                               {.tolerance = m_settings.tolerance}};
    const auto work = [this, start, mapping = m_settings.mapping,
                       reader = m_settings.reference == m_session.paths() ? nullptr : m_reader](
                          const Job& job, Courier& courier) -> Result<Outcome> {
        CompareRequest request = start;
        ASSIGN_OR_RETURN(request.reference.catalog, reader ? reader->read(job) : request.subject.catalog);
        courier.post([this, coverage = coverageOf(request.reference.catalog)] {
            m_coverage = coverage;
            Q_EMIT changed();
        });
        ASSIGN_OR_RETURN(request.mapping, mapping.empty() ? Mapping() : readMapping(mapping));
        Result<Comparison> comparison = compareRuns(request, job);
        if (reader) {
            (void)reader->saveIndex();
        }
        return std::move(comparison).map([](Comparison&& done) {
            std::vector<PairId> profile = errorProfile(done, kMostPlotPoints);
            return Outcome{std::make_shared<const Comparison>(std::move(done)), std::move(profile)};
        });
    };
    publish(nullptr, tr("Comparing…"));
    m_lane.run(work, [this](Result<Outcome> outcome) {
        if (outcome) {
            m_profile = std::move(outcome->profile);
        }
        publish(outcome ? outcome->comparison : nullptr, outcome                     ? QString()
                                                         : outcome.error().cancelled ? tr("The comparison was stopped.")
                                                         : outcome.error().file.empty()
                                                             ? sentence(outcome.error().message.text())
                                                             : toQt(outcome.error().text()));
    });
}

void CompareController::publish(std::shared_ptr<const Comparison> result, const QString& status) {
    m_result = std::move(result);
    m_status = status;
    m_profile.resize(m_result ? m_profile.size() : 0);
    Q_EMIT changed();
}

} // namespace dumpscope::ui
