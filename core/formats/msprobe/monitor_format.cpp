#include "core/formats/msprobe/monitor_format.h"

#include "core/base/pool.h"
#include "core/formats/msprobe/monitor_calls.h"
#include "core/formats/msprobe/monitor_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace dumpscope::msprobe {
namespace {

struct RankFolder {
    std::int64_t rank = 0;
    /// As `FolderPath::time`, in the year 0.
    std::string time;
};

/// Version 1 gives each rank a folder such as "Jan02_20-32-58-rank0-8a0b6e15".
std::optional<RankFolder> parseRankFolder(std::string_view name) {
    constexpr auto kMonths = std::to_array<std::string_view>(
        {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"});
    const std::vector<std::string_view> fields = split(name, '-');
    if (fields.size() != 5 || fields[0].size() < 6) {
        return std::nullopt;
    }
    const std::optional<std::int64_t> rank = numberAfter(fields[3], "rank");
    // The month's name is in the language of the job, so it may be unknown here.
    const auto month = std::ranges::find(kMonths, fields[0].substr(0, 3)) - kMonths.begin();
    const std::string_view dayAndHour = fields[0].substr(fields[0].size() - 5);
    std::string time = fmt::format("0000{:02}{}{}{}{}", month % 12 + 1, dayAndHour.substr(0, 2), dayAndHour.substr(3),
                                   fields[1], fields[2]);
    if (!rank || time.size() != 14 || !isDigits(time)) {
        return std::nullopt;
    }
    return RankFolder{*rank, std::move(time)};
}

/// Whether a rank has two folders there, so that they must be of several jobs.
bool holdsSeveralJobs(const std::string& folder) {
    std::set<std::int64_t> ranks;
    return std::ranges::any_of(entriesOf(folder), [&](const std::string& name) {
        const std::optional<RankFolder> parsed = parseRankFolder(name);
        return parsed && !ranks.insert(parsed->rank).second;
    });
}

Result<StepSections> stepsOf(const Folder& folder, std::string_view fileName) {
    const std::optional<MonitorFileName> name = parseMonitorFileName(fileName);
    if (!name) {
        return fail(Message());
    }
    if (name->firstStep == name->lastStep || !name->hasStatistics) {
        return StepSections{{name->firstStep, {FileSection{0, UINT64_MAX}}}};
    }
    return findMonitorSteps(folder.pathOf(fileName));
}

class MonitorFormat final : public DumpFormat {
public:
    std::string_view name() const override { return "msprobe-monitor"; }
    Message description() const override { return Message("the CSV files of msprobe's monitor"); }

    std::optional<DumpFile> recognise(std::string_view fileName) const override {
        if (!parseMonitorFileName(fileName)) {
            return std::nullopt;
        }
        return DumpFile{.format = this, .kind = FileKind::CallList};
    }

    /// Only its name tells what a file's rows stand for.
    std::optional<DumpFile> recogniseChosen(std::string_view /*fileName*/, Bytes /*head*/) const override {
        return std::nullopt;
    }

    bool place(FolderPath& placement, const DumpFile& sample) const override {
        if (sample.format != this) {
            return false;
        }
        if (std::optional<RankFolder> folder = parseRankFolder(placement.back())) {
            placement.pop();
            placement.rank = folder->rank;
            if (holdsSeveralJobs(std::string(placement.rest))) {
                placement.time = std::move(folder->time);
            }
        }
        return true;
    }

    /// A file whose steps cannot be found stays in the folder, and is reported when that is read.
    std::map<std::int64_t, Folder> splitIntoSteps(Folder& folder) const override {
        const std::vector<std::string>& names = folder.names;
        std::vector<Result<StepSections>> found(names.size());
        parallelFor(names.size(), [&](std::size_t i) { found[i] = stepsOf(folder, names[i]); });
        std::map<std::int64_t, Folder> steps;
        std::vector<std::string> rest;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (!found[i]) {
                rest.push_back(names[i]);
                continue;
            }
            for (auto& [step, sections] : *found[i]) {
                Folder& part = steps[step];
                part.path = folder.path;
                part.filesWereChosen = folder.filesWereChosen;
                part.names.emplace_back(names[i]);
                part.sections.emplace(names[i], std::move(sections));
            }
        }
        folder.names = std::move(rest);
        return steps;
    }

    void planCalls(std::vector<const PlannedFile*>& files, Plan& plan, const PlanContext& context) const override {
        const auto isOwn = [this](const PlannedFile* file) { return file->named.format == this; };
        std::vector<const PlannedFile*> own;
        std::ranges::copy_if(files, std::back_inserter(own), isOwn);
        if (own.empty()) {
            return;
        }
        std::erase_if(files, isOwn);
        std::ranges::sort(own, naturallyBefore, &PlannedFile::name);
        const std::size_t first = plan.executions.size();
        addMonitorCalls(own, plan, context.pools.strings);
        for (PlannedExecution& call : std::span(plan.executions).subspan(first)) {
            call.format = this;
        }
    }

    /// The plan has done it: a name does not tell all.
    void locate(std::span<Execution* const> /*executions*/, StringPool& /*strings*/) const override {}

    const Meaning& meaningOf(const Execution& /*execution*/, const StringPool& /*strings*/) const override {
        return unknownMeaning();
    }
};

} // namespace

const DumpFormat& monitorFormat() {
    static const MonitorFormat kFormat;
    return kFormat;
}

} // namespace dumpscope::msprobe
