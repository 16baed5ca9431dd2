#pragma once

#include "core/base/text.h"
#include "core/catalog/records.h"

// What the name of a file says. The views point into the name.
namespace dumpscope {

class DumpFormat;

/// Whose tensors a file holds. All but an operator have their inputs and their outputs in separate files.
enum class LaunchKind : std::uint8_t {
    Operator,
    /// An aclnn call as the program made it. Its files repeat tensors of its kernels.
    ApiCall,
    KernelOfCall,
    /// A kernel with a generated API. Each of its files has another call number.
    GeneratedCall,
    /// A function of a DataFlow graph, with a file for each output.
    Function,
};

/// One launch of an operator.
struct LaunchName {
    /// For the kinds of an aclnn dump, the call: "aclnnDiv_2".
    std::string_view type;
    /// As the file spells it.
    std::string_view name;
    std::optional<std::uint32_t> task;
    std::optional<std::uint32_t> stream;
    /// Of a slice of an operator that was cut up to run in parallel.
    std::optional<std::uint32_t> context;
    std::optional<std::uint32_t> thread;
    /// Only for ordering: microseconds, or the digits of a local time. 0 if absent.
    std::uint64_t time = 0;
    /// The time has the digits that a device writes. Without them, this may be any file with numbers in its name.
    bool hasDeviceTime = false;
    /// The name shows that it was written after a kernel fault.
    bool isException = false;
    LaunchKind kind = LaunchKind::Operator;
    /// It is of a captured stream, so each replay appends to the file.
    bool isCaptured = false;
    /// What the file's header calls the operator says less than this name.
    bool isFinal = false;
};

/// One tensor of a launch.
struct TensorFileName {
    LaunchName op;
    Direction io = Direction::Output;
    std::uint32_t slot = 0;
    /// Each is empty where the name lacks it. The shape's extents are joined by `_` or `x`.
    std::string_view format;
    std::string_view typeName;
    std::string_view shape;
};

enum class FileKind : std::uint8_t {
    /// Passed over.
    Other,
    /// All tensors of one execution.
    Container,
    /// The statistics of one execution.
    OperatorStatistics,
    Tensor,
    /// The statistics of a whole step, to be merged with the files beside it.
    StepStatistics,
    /// The calls of a whole step, in order.
    CallList,
    /// A device's report of one overflow.
    Overflow,
};

/// How a file's bytes are laid out, where its kind leaves a choice.
enum class FileEncoding : std::uint8_t { Native, Npy, Pt, Raw, Json, Npz, Safetensors };

/// What stands before the extension, if the name has this one in any letter case.
inline std::optional<std::string_view> stemOf(std::string_view name, std::string_view extension) {
    const std::size_t stemSize = name.size() - std::min(name.size(), extension.size());
    return equalsIgnoringCase(name.substr(stemSize), extension) ? std::optional(name.substr(0, stemSize))
                                                                : std::nullopt;
}

/// Takes the text after the last `separator` off `text`, with that separator.
inline std::string_view takeLast(std::string_view& text, char separator) {
    const std::string_view field = afterLast(text, separator);
    text.remove_suffix(std::min(field.size() + 1, text.size()));
    return field;
}

struct DumpFile {
    bool holdsWholeExecution() const { return kind == FileKind::Container || kind == FileKind::OperatorStatistics; }
    /// The name alone is weak evidence, so a failure to read the file is no problem.
    bool isTentative() const { return kind == FileKind::Container && !parts.op.hasDeviceTime; }

    /// Whether only its content tells how many tensors it holds.
    bool mayHoldSeveralArrays() const {
        return kind == FileKind::Tensor && hasPlainName && parts.op.time == 0 && encoding != FileEncoding::Npy;
    }

    /// Whether each of its arrays has a key, so that no execution is named after the file alone.
    bool namesEachArray() const { return encoding == FileEncoding::Npz || encoding == FileEncoding::Safetensors; }

    /// Null if its kind is `Other`.
    const DumpFormat* format = nullptr;
    FileKind kind = FileKind::Other;
    FileEncoding encoding = FileEncoding::Native;
    /// No producer gave it this name, so numbers in its folder's path mean nothing.
    bool hasPlainName = false;
    TensorFileName parts;
};

} // namespace dumpscope
