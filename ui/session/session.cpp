#include "ui/session/session.h"

#include "core/demo/demo.h"
#include "core/source/remote/hosts.h"
#include "core/source/scan.h"
#include "ui/widgets/strings.h"

#include <QStandardPaths>

#include <utility>

namespace dumpscope::ui {
namespace {

constexpr std::chrono::milliseconds kTick{25};
constexpr std::chrono::milliseconds kLeastTimeBetweenSnapshots{250};
/// The time between snapshots, as a multiple of what the views took for the last.
constexpr int kPauseFactor = 12;
constexpr std::chrono::microseconds kPausePerTensor{2};
constexpr std::chrono::seconds kLongestPauseForSize{5};
/// A catalog that is being read is passed on when it has grown by one part in so many.
constexpr std::size_t kLeastGrowth = 64;

} // namespace

bool hasGrownFrom(const Catalog& later, const Catalog& earlier) {
    return earlier.chunks().size() <= later.chunks().size() &&
           std::equal(earlier.chunks().begin(), earlier.chunks().end(), later.chunks().begin());
}

Session::Session() {
    m_poll.setSingleShot(true);
    connect(&m_poll, &QTimer::timeout, this, [this] { load(true); });
    m_tick.setInterval(kTick);
    connect(&m_tick, &QTimer::timeout, this, &Session::announceIfDue);
    track(m_taskLane);
    track(m_loadLane);
}

void Session::open(std::vector<std::string> paths) {
    SourceOpener opener = [paths](ReadOptions options) { return openSource(paths, std::move(options)); };
    remote::stopReconnecting();
    open(std::move(paths), std::move(opener));
}

void Session::open(std::vector<std::string> paths, SourceOpener opener) {
    m_loadLane.drop();
    m_coverageLane.drop();
    m_poll.stop();
    m_paths = std::move(paths);
    m_options = {.cacheFolder = defaultCacheFolder(), .willReadAgain = true};
    m_opener = std::move(opener);
    replaceSource();
    m_catalog = {};
    m_isProvisional = false;
    m_flows = std::make_shared<FlowCache>();
    m_traces = std::make_shared<TraceCache>();
    m_coverage = {};
    m_problems = std::make_shared<std::vector<Error>>();
    m_history = {};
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

void Session::replaceSource() {
    // It tells a verdict on this source from one that was still on its way.
    const auto identity = std::make_shared<const Source*>();
    ReadOptions options = m_options;
    options.onEarlyVerdict = [this, identity](const std::string& headline) {
        const auto show = [this, identity, headline] {
            if (*identity == m_source.get() && m_state == State::Reading) {
                m_earlyVerdict = headline;
                Q_EMIT stateChanged();
            }
        };
        QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
    };
    m_source = m_opener(std::move(options));
    *identity = m_source.get();
    m_earlyVerdict.clear();
}

void Session::openDemo() {
    if (!mayStartTask()) {
        return;
    }
    const std::string folder =
        toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/dumpscope/synthetic-demo");
    m_taskLane.run([folder](const Job& job) { return writeDemo(folder, job); },
                   [this, folder](const Result<>& written) {
                       if (written) {
                           open({folder});
                       } else {
                           showError(written.error());
                       }
                   });
}

void Session::reload() {
    if (!m_paths.empty()) {
        load(false);
    }
}

void Session::refresh() {
    if (m_state == State::Ready) {
        load(true);
    } else {
        reload();
    }
}

void Session::loseHost() {
    cancel();
    JobLane::dropAll();
    if (m_paths.empty()) {
        return;
    }
    // These may lack answers. A new source has new chunks, so that every panel starts afresh after a reload.
    replaceSource();
    m_flows = std::make_shared<FlowCache>();
    m_traces = std::make_shared<TraceCache>();
    m_following = false;
    m_poll.stop();
    setState(State::Stopped);
}

void Session::close() {
    open({});
}

void Session::reinterpret(Reinterpretation reinterpretation) {
    m_options.reinterpretations.push_back(std::move(reinterpretation));
    replaceSource();
    reload();
}

void Session::attachGraph(const std::string& path) {
    m_options.graphs.push_back(path);
    replaceSource();
    reload();
}

void Session::inspect(const OperatorContext& node) {
    m_history.deselect();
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
    const LoadRequest request{
        .source = m_source, .knownState = isPoll ? m_dumpState : std::nullopt, .showsParts = m_catalog.size() == 0};
    m_loadLane.run(
        [this, request](const Job& job, PartialResults& partial) { return readAndScan(request, job, partial); },
        [this, isPoll](const Result<Catalog>& outcome) { finishLoading(outcome, isPoll); });
}

Result<Catalog> Session::readAndScan(const LoadRequest& request, const Job& job, PartialResults& partial) {
    const bool isPoll = request.knownState.has_value();
    std::function<void(const Catalog&)> showPart;
    if (request.showsParts) {
        if (const Catalog recalled = request.source->recall(job); recalled.size() > 0) {
            partial.post([this, recalled] {
                m_isProvisional = true;
                adopt(recalled);
            });
        } else {
            showPart = [this, &partial, shown = std::size_t{0}](const Catalog& part) mutable {
                // Copying a catalog takes time for each of its chunks.
                if (part.chunks().size() > shown + shown / kLeastGrowth) {
                    shown = part.chunks().size();
                    partial.post([this, part] { adopt(part); });
                }
            };
        }
    }

    const FollowClock::time_point start = FollowClock::now();
    const Job withoutProgress{.stop = job.stop};
    Result<Catalog> catalog = request.source->read(isPoll ? withoutProgress : job, showPart);
    const auto pause = std::chrono::duration_cast<std::chrono::milliseconds>(pauseAfter(FollowClock::now() - start));
    const std::optional<std::uint64_t> state = catalog ? stateOf(*catalog) : request.knownState;
    if (state != request.knownState) {
        partial.post([this, whole = *catalog, state, pause] {
            m_dumpState = state;
            m_isProvisional = false;
            m_poll.setInterval(pause);
            adopt(whole);
            setState(State::Scanning);
        });
        catalog = scan(*catalog, job);
    }
    // A lost index costs only time, and the command line says why it could not be written.
    if (!isPoll) {
        (void)request.source->saveIndex();
    }
    return catalog;
}

void Session::adopt(Catalog catalog) {
    const Catalog old = std::exchange(m_catalog, std::move(catalog));
    const bool onlyGrew = hasGrownFrom(m_catalog, old);
    if (!onlyGrew) {
        // The ids of the history mean nothing in the new catalog.
        const std::optional<TensorId> before = m_history.current();
        m_history = {};
        if (const std::optional<TensorId> selected = before ? idOf(old[*before]) : std::nullopt) {
            m_history.select(*selected, false);
        }
    }
    // Further growth is announced by the timer.
    if (!onlyGrew || old.size() == 0) {
        announceContent();
        Q_EMIT selectionChanged();
    }
}

void Session::finishLoading(const Result<Catalog>& outcome, bool isPoll) {
    m_catalog = m_catalog.latest();
    if (!outcome && !outcome.error().cancelled) {
        if (m_catalog.size() == 0 || m_isProvisional) {
            close();
        }
        showError(outcome.error());
    }
    if (!outcome) {
        m_following = false;
    }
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
    if (state == m_state) {
        return;
    }
    m_state = state;
    if (!isLoading()) {
        m_earlyVerdict.clear();
    }
    if (isLoading()) {
        m_tick.start();
    } else {
        m_tick.stop();
    }
    Q_EMIT stateChanged();
}

void Session::announceIfDue() {
    const FollowClock::time_point now = FollowClock::now();
    if (!m_nextAnnouncement && JobLane::allIdleBut(m_loadLane)) {
        const FollowClock::duration work = std::max<FollowClock::duration>(now - m_announcedAt - kTick, {});
        m_nextAnnouncement =
            m_announcedAt + std::max<FollowClock::duration>(kPauseFactor * work, kLeastTimeBetweenSnapshots);
    }
    // The views take longer as the catalog grows, and should not hold up a reading that is soon done.
    const auto pauseForSize = std::min<FollowClock::duration>(kPausePerTensor * m_catalog.size(), kLongestPauseForSize);
    if (m_nextAnnouncement && now >= std::max(*m_nextAnnouncement, m_announcedAt + pauseForSize)) {
        announceContent();
    }
}

void Session::announceContent() {
    m_announcedAt = FollowClock::now();
    m_nextAnnouncement.reset();
    m_catalog = m_catalog.latest();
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
    const std::optional<TensorId> id = m_history.current();
    return id ? std::optional(m_catalog[*id]) : std::nullopt;
}

std::optional<TensorId> Session::idOf(const TensorView& tensor) const {
    const bool isOurs = tensor.id().index() < m_catalog.size() && m_catalog[tensor.id()].address() == tensor.address();
    return isOurs ? tensor.id() : findCounterpart(m_catalog, tensor, tensor.place());
}

void Session::select(const TensorView& tensor, bool remembered) {
    const std::optional<TensorId> id = idOf(tensor);
    if (id && id != m_history.current()) {
        m_history.select(*id, remembered);
        Q_EMIT selectionChanged();
    }
}

void Session::reveal(const TensorView& tensor) {
    select(tensor, true);
    const std::optional<TensorView> selected = selection();
    if (!selected || isSelected(m_catalog, m_filter, *selected)) {
        return;
    }
    TensorFilter wider = m_filter;
    if (!wider.steps.empty()) {
        wider.steps = NumberSet::only(selected->place().step);
    }
    if (!wider.ranks.empty()) {
        wider.ranks = NumberSet::only(selected->place().rank);
    }
    if (!isSelected(m_catalog, wider, *selected)) {
        wider = {.steps = wider.steps, .ranks = wider.ranks};
    }
    setFilter(std::move(wider));
}

void Session::go(int direction) {
    if (canGo(direction)) {
        m_history.go(direction);
        Q_EMIT selectionChanged();
        reveal(*selection());
    }
}

void Session::setFilter(TensorFilter filter) {
    if (filter == m_filter) {
        return;
    }
    m_filter = std::move(filter);
    moveSelectionIntoFilter();
    Q_EMIT filterChanged();
}

void Session::moveSelectionIntoFilter() {
    const std::optional<TensorView> selected = selection();
    if (!selected) {
        return;
    }
    Place place = selected->place();
    if (!m_filter.steps.admits(place.step)) {
        place.step = m_filter.steps.first();
    }
    if (!m_filter.ranks.admits(place.rank)) {
        place.rank = m_filter.ranks.first();
    }
    if (place == selected->place()) {
        return;
    }
    if (const std::optional<TensorId> moved = findCounterpart(m_catalog, *selected, place)) {
        select(m_catalog[*moved], true);
    }
}

void Session::track(JobLane& lane) {
    connect(&lane, &JobLane::progressed, this, &Session::progressed);
    connect(&lane, &JobLane::becameIdle, this, [this] { Q_EMIT progressed({}); });
    connect(this, &Session::cancelRequested, &lane, &JobLane::cancel);
}

void Session::cancel() {
    Q_EMIT cancelRequested();
}

bool Session::mayStartTask() {
    if (m_taskLane.isBusy()) {
        Q_EMIT noticed(tr("Another file is still being written; wait for it, or cancel it."), true);
    }
    return !m_taskLane.isBusy();
}

void Session::protect(Catalog reference, Catalog baseline, std::string mapping) {
    m_baseline = std::move(baseline);
    m_reference = std::move(reference);
    m_mapping = std::move(mapping);
}

void Session::write(const std::string& path, std::function<Result<std::string>(const Job&)> task) {
    if (!mayStartTask()) {
        return;
    }
    m_taskLane.run(
        [path, guard = inputs(), work = std::move(task)](const Job& job) -> Result<std::string> {
            RETURN_IF_ERROR(guard.refuseAsOutput(path));
            return work(job);
        },
        [this](const Result<std::string>& text) {
            if (text) {
                notify(toQt(*text));
            } else {
                showError(text.error());
            }
        });
}

void Session::showError(const Error& error) {
    if (!error.cancelled) {
        Q_EMIT noticed(toQt(error.text()), true);
    }
}

} // namespace dumpscope::ui
