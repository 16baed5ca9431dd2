#include "ui/session/session.h"

#include "core/demo/demo.h"
#include "core/source/scan.h"
#include "ui/widgets/text.h"

#include <QStandardPaths>

#include <utility>

namespace dumpscope::ui {
namespace {

constexpr std::chrono::milliseconds kTick{250};
constexpr std::size_t kLongestHistory = 100;

} // namespace

Session::Session() {
    m_poll.setSingleShot(true);
    connect(&m_poll, &QTimer::timeout, this, [this] { load(true); });
    m_tick.setInterval(kTick);
    connect(&m_tick, &QTimer::timeout, this, &Session::announceContent);
    track(m_taskLane);
    track(m_loadLane);
}

void Session::open(std::vector<std::string> paths) {
    m_loadLane.drop();
    m_coverageLane.drop();
    m_poll.stop();
    m_paths = std::move(paths);
    m_options = {.cacheFolder = defaultCacheFolder(), .willReadAgain = true};
    m_reader = std::make_shared<RunReader>(m_paths, m_options);
    m_catalog = {};
    m_isProvisional = false;
    m_flows = std::make_shared<FlowCache>();
    m_coverage = {};
    m_expected = std::make_shared<std::vector<TensorId>>();
    m_problems = std::make_shared<std::vector<Error>>();
    m_history.clear();
    m_filter = {};
    m_quarantine = std::make_shared<ProblemQuarantine>(kDefaultQuietPeriod);
    setState(m_paths.empty() ? State::Closed : State::Reading);
    Q_EMIT dumpChanged();
    Q_EMIT filterChanged();
    Q_EMIT contentChanged();
    Q_EMIT coverageChanged();
    Q_EMIT selectionChanged();
    reload();
}

void Session::openDemo() {
    if (refusesTask()) {
        return;
    }
    const std::string folder =
        toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/dumpscope/synthetic-demo");
    m_taskLane.run([folder](const Job&) { return writeDemo(folder); },
                   [this, folder](const Result<>& written) { written ? open({folder}) : complain(written.error()); });
}

void Session::reload() {
    if (!m_paths.empty()) {
        load(false);
    }
}

void Session::close() {
    open({});
}

void Session::reinterpret(Reinterpretation reinterpretation) {
    m_options.reinterpretations.push_back(std::move(reinterpretation));
    m_reader = std::make_shared<RunReader>(m_paths, m_options);
    reload();
}

void Session::attachGraph(const std::string& path) {
    m_options.graphs.push_back(path);
    m_reader = std::make_shared<RunReader>(m_paths, m_options);
    reload();
}

void Session::inspect(const OperatorContext& node) {
    m_history.clear();
    Q_EMIT selectionChanged();
    Q_EMIT nodeInspected(node);
}

void Session::setFollowing(bool following) {
    m_following = following;
    m_poll.stop();
    if (following && !isLoading()) {
        reload();
    }
    announceContent();
    Q_EMIT stateChanged();
}

void Session::load(bool isPoll) {
    m_poll.stop();
    if (!isPoll) {
        setState(State::Reading);
    }
    // A dump that is on screen is replaced in one step; a new one appears as it is read.
    const auto work = [this, reader = m_reader, known = isPoll ? m_dumpState : 0,
                       grows = m_catalog.size() == 0](const Job& job, Courier& courier) {
        const auto show = [&](const Catalog& snapshot) { courier.post([this, snapshot] { adopt(snapshot); }); };
        const Catalog recalled = grows ? reader->recall(job) : Catalog();
        if (recalled.size() > 0) {
            courier.post([this, recalled] {
                m_isProvisional = true;
                adopt(recalled);
            });
        }
        const FollowClock::time_point start = FollowClock::now();
        Result<Catalog> catalog = reader->read(known == 0 ? job : Job{job.stop},
                                               grows && recalled.size() == 0 ? show : DumpReader::SnapshotHandler());
        const auto pause =
            std::chrono::duration_cast<std::chrono::milliseconds>(pauseAfter(FollowClock::now() - start));
        if (const std::uint64_t state = catalog ? stateOf(*catalog) | 1 : known; state != known) {
            courier.post([this, whole = *catalog, state, pause] {
                m_dumpState = state;
                m_isProvisional = false;
                m_poll.setInterval(pause);
                adopt(whole);
                setState(State::Scanning);
            });
            catalog = scan(*catalog, job).and_then([&] { return catalog; });
        }
        // A lost index costs only time, and the command line says why it could not be written.
        if (known == 0) {
            (void)reader->saveIndex();
        }
        return catalog;
    };
    m_loadLane.run(work, [this, isPoll](const Result<Catalog>& outcome) { finishLoading(outcome, isPoll); });
}

void Session::adopt(Catalog catalog) {
    const Catalog old = std::exchange(m_catalog, std::move(catalog));
    const bool onlyGrew = old.chunks().size() <= m_catalog.chunks().size() &&
                          std::equal(old.chunks().begin(), old.chunks().end(), m_catalog.chunks().begin());
    m_expected = onlyGrew ? m_expected : std::make_shared<std::vector<TensorId>>();
    if (!onlyGrew && !m_history.empty()) {
        const std::optional<TensorId> selected = idOf(old[m_history[m_position]]);
        m_history.assign(selected ? 1 : 0, selected.value_or(TensorId()));
        m_position = 0;
    }
    // Further growth is announced by the timer.
    if (!onlyGrew || old.size() == 0) {
        announceContent();
        Q_EMIT selectionChanged();
    }
}

void Session::setExpectedTensors(const Catalog& of, std::vector<TensorId> tensors) {
    if (of.isSameAs(m_catalog) && tensors != *m_expected) {
        m_expected = std::make_shared<const std::vector<TensorId>>(std::move(tensors));
        Q_EMIT expectedChanged();
    }
}

void Session::finishLoading(const Result<Catalog>& outcome, bool isPoll) {
    if (!outcome && !outcome.error().cancelled) {
        if (m_catalog.size() == 0 || m_isProvisional) {
            close();
        }
        complain(outcome.error());
    }
    m_following &= outcome.has_value();
    const bool wasQuiet = isPoll && m_state == State::Ready;
    if (m_state != State::Closed) {
        setState(outcome ? State::Ready : State::Stopped);
    }
    if (!wasQuiet || m_coverage.problems > m_problems->size()) {
        announceContent();
    }
    if (m_following) {
        m_poll.start();
    }
}

void Session::setState(State state) {
    if (std::exchange(m_state, state) != state) {
        isLoading() ? m_tick.start() : m_tick.stop();
        Q_EMIT stateChanged();
    }
}

void Session::announceContent() {
    using Summary = std::pair<Coverage, std::vector<Error>>;
    m_coverageLane.refresh(
        [catalog = m_catalog, quarantine = m_following ? m_quarantine : nullptr](const Job&) {
            const std::vector<Error> problems = catalog.problems();
            return Result<Summary>(
                {coverageOf(catalog), quarantine ? quarantine->settled(problems, FollowClock::now()) : problems});
        },
        [this](Result<Summary> summary) {
            auto [coverage, problems] = std::move(summary).value_or(Summary());
            m_coverage = std::move(coverage);
            m_problems = std::make_shared<const std::vector<Error>>(std::move(problems));
            Q_EMIT coverageChanged();
        });
    Q_EMIT contentChanged();
}

std::optional<TensorView> Session::selection() const {
    return m_history.empty() ? std::nullopt : std::optional(m_catalog[m_history[m_position]]);
}

std::optional<TensorId> Session::idOf(const TensorView& tensor) const {
    const bool isOurs = tensor.id().index() < m_catalog.size() && &m_catalog[tensor.id()].record() == &tensor.record();
    return isOurs ? tensor.id() : findCounterpart(m_catalog, tensor, tensor.place());
}

void Session::select(const TensorView& tensor, bool remembered) {
    const std::optional<TensorId> id = idOf(tensor);
    if (!id || (!m_history.empty() && m_history[m_position] == *id)) {
        return;
    }
    m_history.resize(m_history.empty() ? 0 : m_position + (remembered ? 1 : 0));
    m_history.erase(m_history.begin(), m_history.begin() + (m_history.size() == kLongestHistory ? 1 : 0));
    m_position = m_history.size();
    m_history.push_back(*id);
    Q_EMIT selectionChanged();
}

void Session::reveal(const TensorView& tensor) {
    select(tensor, true);
    if (const std::optional<TensorView> selected = selection();
        selected && !isSelected(m_catalog, m_filter, *selected)) {
        TensorFilter wider = m_filter;
        wider.steps = m_filter.steps.empty() ? NumberSet() : NumberSet::only(selected->place().step);
        wider.ranks = m_filter.ranks.empty() ? NumberSet() : NumberSet::only(selected->place().rank);
        setFilter(isSelected(m_catalog, wider, *selected) ? wider : TensorFilter{wider.steps, wider.ranks});
    }
}

bool Session::canGo(int direction) const {
    return direction < 0 ? !m_history.empty() && m_position > 0 : m_position + 1 < m_history.size();
}

void Session::go(int direction) {
    if (canGo(direction)) {
        m_position += direction;
        Q_EMIT selectionChanged();
        reveal(*selection());
    }
}

void Session::setFilter(TensorFilter filter) {
    if (filter == m_filter) {
        return;
    }
    m_filter = std::move(filter);
    // The selection moves along to the same tensor in the chosen step and rank.
    if (const std::optional<TensorView> selected = selection()) {
        Place place = selected->place();
        place.step = m_filter.steps.admits(place.step) ? place.step : m_filter.steps.first();
        place.rank = m_filter.ranks.admits(place.rank) ? place.rank : m_filter.ranks.first();
        if (const auto moved =
                place == selected->place() ? std::nullopt : findCounterpart(m_catalog, *selected, place)) {
            select(m_catalog[*moved], true);
        }
    }
    Q_EMIT filterChanged();
}

void Session::track(JobLane& lane) {
    connect(&lane, &JobLane::progressed, this, &Session::progressed);
    connect(&lane, &JobLane::becameIdle, this, [this] { Q_EMIT progressed({}); });
    connect(this, &Session::cancelRequested, &lane, &JobLane::cancel);
}

void Session::cancel() {
    Q_EMIT cancelRequested();
}

bool Session::refusesTask() {
    if (m_taskLane.isBusy()) {
        Q_EMIT noticed(tr("Another file is still being written; wait for it, or cancel it."), true);
    }
    return m_taskLane.isBusy();
}

void Session::runTask(std::function<Result<std::string>(const Job&)> task) {
    if (refusesTask()) {
        return;
    }
    m_taskLane.run([work = std::move(task)](const Job& job) { return work(job); },
                   [this](const Result<std::string>& text) { text ? notify(toQt(*text)) : complain(text.error()); });
}

void Session::complain(const Error& error) {
    if (!error.cancelled) {
        Q_EMIT noticed(toQt(error.text()), true);
    }
}

} // namespace dumpscope::ui
