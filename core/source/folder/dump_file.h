#pragma once

#include "core/base/language.h"
#include "core/formats/mindspore/file_name.h"

namespace dumpscope {

enum class FileKind : std::uint8_t {
    /// Passed over.
    Other,
    // A file for each execution:
    Container,
    OperatorStatistics,
    // A file for each tensor:
    Npy,
    Pt,
    Raw,
    // A file for a whole step:
    StepStatistics,
    MsprobeIndex,
    // A file for each overflow:
    OverflowRecord,
    OverflowJson,
};

/// Where the operator's name and the tensor's position come from.
enum class Naming : std::uint8_t {
    /// The vendor's dotted pattern.
    Dotted,
    /// MindSpore 1.2 and older.
    OldMindSpore,
    /// No pattern: the stem is the name.
    Plain,
};

/// What a file's name says. The views point into the name.
struct DumpFileName {
    FileKind kind = FileKind::Other;
    Naming naming = Naming::Dotted;
    mindspore::TensorFileName parts;

    /// The name alone is weak evidence, so a failure to read the file is no problem.
    bool isTentative() const { return kind == FileKind::Container && !parts.op.hasDeviceTime; }
};

DumpFileName classify(std::string_view name);

/// For a file that the user has chosen, and whose name says nothing.
DumpFileName classifyByContent(const std::string& path, std::string_view name);

/// What to tell a user whose folder has no dump.
constexpr std::string_view kWhatIsLookedFor = translatable(
    "CANN dump files (type.name.task.stream.time), exception dumps (exception_info.*), MindSpore .npy, .bin and "
    "statistic.csv files, msprobe's dump.json, plain .npy and .pt files, and .dscope bundles");

} // namespace dumpscope
