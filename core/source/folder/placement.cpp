#include "core/source/folder/placement.h"

#include "core/base/text.h"
#include "core/source/folder/dump_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

namespace dumpscope {
namespace {

using Index = std::optional<std::int64_t>;

/// The number after one of `words`, with or without an underscore: "rank_3", "step12".
Index numberAfter(std::string_view text, std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
        if (equalsIgnoringCase(text.substr(0, word.size()), word)) {
            std::string_view digits = text.substr(word.size());
            digits.remove_prefix(digits.starts_with('_') ? 1 : 0);
            if (isDigits(digits)) {
                return parseNumber<std::int64_t>(digits);
            }
        }
    }
    return std::nullopt;
}

Index numberOf(std::string_view text) {
    return numberAfter(text, {""});
}

bool isTime(std::string_view text) {
    return text.size() == 14 && isDigits(text);
}

/// For two folder names of the form YYYYMMDDhhmmss.
bool areMomentsApart(std::string_view a, std::string_view b) {
    using namespace std::chrono;
    const auto timeOf = [](std::string_view text) {
        const auto part = [text](std::size_t at, std::size_t size) {
            return parseNumber<int>(text.substr(at, size)).value_or(0);
        };
        return sys_days(year(part(0, 4)) / part(4, 2) / part(6, 2)) + hours(part(8, 2)) + minutes(part(10, 2));
    };
    return abs(timeOf(a) - timeOf(b)) <= minutes(30);
}

struct Placement {
    Place place;
    Index graph;
    std::string rankFolder;
    /// The folder that CANN names after the moment when dumping was set up.
    std::string time;
    /// MindSpore sets it up again for every step.
    bool timeIsOfStep = false;
};

/// Takes a path apart from its end. What is left when no rule applies is the run.
class PathReader {
public:
    PathReader(std::string_view path, const DumpFileName& sample) : m_rest(path), m_sample(sample) {}

    Placement read() {
        if (back() == "dump_tensor_data") {
            pop();
        }
        if (!readBelowTime() && !readMindSpore() && m_sample.naming != Naming::Plain) {
            readBareNumbers();
        }
        readLabels();
        m_result.place.run = std::string(m_rest) + m_runSuffix;
        return m_result;
    }

private:
    std::string_view back(std::size_t skipped = 0) const {
        std::string_view path = m_rest;
        for (; skipped > 0 && !path.empty(); --skipped) {
            path = path.substr(0, path.rfind('/'));
        }
        return afterLast(path, '/');
    }

    std::string_view pop() {
        const std::string_view last = back();
        m_rest = m_rest.substr(0, m_rest.rfind('/'));
        return last;
    }

    /// CANN: <time>/<device>[/<model name>][/<model id>][/<step>]. msprobe: <time>/step_<n>.
    bool readBelowTime() {
        std::size_t depth = 1;
        while (depth <= 4 && !isTime(back(depth))) {
            ++depth;
        }
        const bool hasDevice = numberOf(back(depth - 1)).has_value();
        if (depth > 4 || !(hasDevice || (depth == 1 && numberAfter(back(), {"step"})))) {
            return false;
        }
        if (!hasDevice) {
            m_result.place.step = numberAfter(pop(), {"step"});
            m_result.timeIsOfStep = true;
            m_result.time = pop();
            return true;
        }
        std::vector<Index> numbers;
        for (std::size_t i = 1; i < depth; ++i) {
            numbers.insert(numbers.begin(), numberOf(pop()));
        }
        if (numbers.size() == 2 && !numbers[0]) {
            m_result.graph = numbers[1];
        } else if (!numbers.empty()) {
            m_result.place.step = numbers.back();
            m_result.graph = numbers.size() > 1 ? numbers[numbers.size() - 2] : std::nullopt;
        }
        m_result.place.rank = numberOf(pop());
        m_result.time = pop();
        if (numberOf(back()) && isTrainingStep()) {
            m_result.place.step = numberOf(pop());
            m_result.timeIsOfStep = true;
        }
        return true;
    }

    /// MindSpore puts the training step above the time. Without a sign of that, a number there is the user's own.
    bool isTrainingStep() const {
        if (m_sample.kind != FileKind::Container && m_sample.kind != FileKind::OperatorStatistics) {
            return true;
        }
        const std::string root(m_rest.substr(0, m_rest.rfind('/')));
        std::vector<std::string> times;
        for (const std::string& name : entriesOf(root)) {
            if (name.starts_with("acl_dump_")) {
                return true;
            }
            if (const std::vector<std::string> inside = isDigits(name) && times.size() < 2
                                                            ? entriesOf(fmt::format("{}/{}", root, name))
                                                            : std::vector<std::string>();
                !inside.empty() && isTime(inside.front())) {
                times.push_back(inside.front());
            }
        }
        return times.size() == 2 && areMomentsApart(times[0], times[1]);
    }

    /// rank_<r>/<net>/<graph>/<step>, or in 1.2 device_<id>/<net>_graph_<g>[/<g>/<step>].
    bool readMindSpore() {
        if (back(3).starts_with("rank_") && numberOf(back(1)) && (numberOf(back()) || back() == "constants")) {
            m_result.place.step = numberOf(pop());
            m_result.graph = numberOf(pop());
            m_runSuffix = "/" + std::string(pop());
            return true;
        }
        for (const std::size_t below : {0, 1, 2}) {
            const std::size_t mark = back(below).rfind("_graph_");
            if (mark != std::string_view::npos && back(below + 1).starts_with("device_")) {
                m_result.graph = numberOf(back(below).substr(mark + 7));
                m_result.place.step = below == 2 ? numberOf(back()) : std::nullopt;
                for (std::size_t i = 0; i <= below; ++i) {
                    pop();
                }
                return true;
            }
        }
        return false;
    }

    /// What remains of those layouts when part of a dump is copied: [[<device>/]<name>/<graph>/]<step>.
    void readBareNumbers() {
        if (!numberOf(back()) && !(back() == "constants" && numberOf(back(1)))) {
            return;
        }
        if (back(1) == "data-dump") {
            m_result.place.rank = numberOf(pop());
            return;
        }
        m_result.place.step = numberOf(pop());
        if (numberOf(back())) {
            m_result.graph = numberOf(pop());
            if (numberOf(back(1))) {
                pop();
                m_result.place.rank = numberOf(pop());
            }
        }
    }

    /// Folders that say what they are: step3, iteration_3, rank0, device_0, and those of a process without a rank.
    void readLabels() {
        for (bool hasStep = false, hasRank = false;; pop()) {
            const Index step = numberAfter(back(), {"step", "iteration"});
            const Index rank = numberAfter(back(), {"rank", "device"});
            if (step && !hasStep) {
                hasStep = true;
                m_result.timeIsOfStep = true;
                m_result.place.step = m_result.time.empty() && m_result.place.step ? m_result.place.step : step;
            } else if (rank && !hasRank) {
                hasRank = true;
                m_result.place.rank = rank;
                m_result.rankFolder = m_rest;
            } else if (!hasRank && numberAfter(back(1), {"step"}) &&
                       (back() == "rank" || numberAfter(back(), {"proc"}))) {
                hasRank = true;
                m_runSuffix = back() == "rank" ? "" : "/" + std::string(back());
            } else {
                return;
            }
        }
    }

    std::string_view m_rest;
    const DumpFileName& m_sample;
    Placement m_result;
    std::string m_runSuffix;
};

/// The name of one dump file of the folder, a vendor's if there is any.
std::optional<DumpFileName> sampleOf(const Folder& folder) {
    std::optional<DumpFileName> sample;
    for (std::size_t at = 0; at < folder.nameList.size(); at = folder.nameList.find('\0', at) + 1) {
        const std::string_view name = folder.nameList.c_str() + at;
        const DumpFileName file = classify(name);
        if (name == "mapping.csv" || (file.kind != FileKind::Other && file.naming != Naming::Plain)) {
            return file.kind == FileKind::Other ? DumpFileName{FileKind::Container} : file;
        }
        if (file.kind != FileKind::Other || folder.filesWereChosen) {
            sample = DumpFileName{.naming = Naming::Plain};
        }
    }
    return sample;
}

/// Each process of a job makes its own time folder, moments apart. A later one, or one that repeats a rank's step, is
/// another run.
void separateRuns(std::vector<Placement>& placements) {
    std::map<std::string, std::map<std::string, std::vector<Placement*>>> byRunAndTime;
    for (Placement& placement : placements) {
        if (!placement.time.empty()) {
            byRunAndTime[placement.place.run][placement.time].push_back(&placement);
        }
    }
    for (const auto& [root, times] : byRunAndTime) {
        std::vector<std::pair<std::string, std::vector<Placement*>>> runs;
        std::set<std::tuple<Index, Index, Index>> taken;
        const auto keyOf = [](const Placement* p) { return std::tuple(p->place.rank, p->place.step, p->graph); };
        for (const auto& [time, members] : times) {
            if (runs.empty() || (!members.front()->timeIsOfStep && !areMomentsApart(runs.back().first, time)) ||
                std::ranges::any_of(members, [&](auto* p) { return taken.contains(keyOf(p)); })) {
                runs.emplace_back(time, std::vector<Placement*>());
                taken.clear();
            }
            for (Placement* member : members) {
                taken.insert(keyOf(member));
                runs.back().second.push_back(member);
            }
        }
        for (const auto& [time, members] : runs) {
            for (Placement* member : members) {
                member->place.run += "/" + time;
            }
        }
    }
}

} // namespace

std::string PlacedFolder::executionOrderFile() const {
    return fmt::format("{}/execution_order/ms_execution_order_graph_{}.csv", rankFolder, graph.value_or(0));
}

std::string PlacedFolder::historyFile() const {
    return fmt::format("{}/execution_order/ms_global_execution_order_graph_{}.csv", rankFolder, graph.value_or(0));
}

std::vector<Unit> placeFolders(std::vector<Folder> folders) {
    std::vector<Placement> placements;
    std::vector<Folder*> placed;
    for (Folder& folder : folders) {
        if (const std::optional<DumpFileName> sample = sampleOf(folder)) {
            placements.push_back(PathReader(folder.path, *sample).read());
            placed.push_back(&folder);
        }
    }
    separateRuns(placements);

    std::map<Place, std::vector<PlacedFolder>> byPlace;
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const Index graph = placements[i].graph;
        byPlace[placements[i].place].push_back(
            {std::move(*placed[i]),
             graph && *graph <= UINT32_MAX ? std::optional(static_cast<std::uint32_t>(*graph)) : std::nullopt,
             placements[i].rankFolder});
    }
    std::vector<Unit> units;
    units.reserve(byPlace.size());
    for (auto& [place, members] : byPlace) {
        units.push_back({place, std::move(members)});
    }
    return units;
}

} // namespace dumpscope
