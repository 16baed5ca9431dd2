#include "core/formats/cann/logged_fault.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/cann/log_line.h"
#include "core/formats/damage_log.h"
#include "core/tensor/shape.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope::cann {
namespace {

constexpr std::size_t kMaxReports = 256;
constexpr std::size_t kMaxArguments = 256;
constexpr std::size_t kMaxArgumentWords = 1024;
constexpr std::size_t kMaxTextLength = 512;
constexpr std::size_t kMaxParameterLength = 64;
/// Some chips log the start of a kernel with flags above its address.
constexpr std::uint64_t kAddressMask = (std::uint64_t{1} << 48) - 1;

/// The key in the log, and the name shown for it.
constexpr auto kLaunchParameters = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"block_dim:", "block dim"},
    {"blockDim=", "block dim"},
    {"tiling_key:", "tiling key"},
    {"tilingKey =", "tiling key"},
    {"tiling_data:", "tiling data"},

});

template <class T>
void addOnce(std::vector<T>& list, T entry) {
    if (std::ranges::find(list, entry) == list.end()) {
        list.push_back(std::move(entry));
    }
}

std::string shortened(std::string_view text, std::size_t limit) {
    return printable(text.substr(0, limit)) + (text.size() > limit ? "…" : "");
}

std::string explanationIn(std::string_view line) {
    std::string_view text = logField(line, "errorStr:", "");
    for (const std::string_view next : {"fixp_error", "[FUNC:"}) {
        text = text.substr(0, text.find(next));
    }
    return keptLogText(text.substr(0, text.find_last_not_of(". ") + 1));
}

std::optional<CoreErrorBits> parseBits(std::string_view digits) {
    constexpr std::size_t kWordDigits = 16;
    CoreErrorBits bits{};
    if (digits.empty() || digits.size() > kWordDigits * bits.size()) {
        return std::nullopt;
    }
    for (std::size_t index = 0; !digits.empty(); ++index) {
        const std::size_t start = digits.size() - std::min(digits.size(), kWordDigits);
        const auto word = logNumber("0x" + std::string(digits.substr(start)));
        if (!word) {
            return std::nullopt;
        }
        bits[index] = *word;
        digits = digits.substr(0, start);
    }
    return bits;
}

void extend(CoreReport& report, std::string_view line) {
    const auto words = split(logField(line, "errcode:(", ")"), ',');
    if (words.size() == 3 && report.bits == CoreErrorBits{} && report.errorNumber == 0) {
        report.bits = CoreErrorBits{logNumber(words[0]).value_or(0), logNumber(words[1]).value_or(0), 0};
        report.unplacedBits = logNumber(words[2]).value_or(0);
    }
    if (report.explanation.empty()) {
        report.explanation = explanationIn(line);
    }
}

/// Long lists come in several lines, each with its range: "args(20 to 40) after execute:".
void addArgumentWords(LoggedFault::ArgumentWords& words, std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        return;
    }
    const std::string_view range = afterLast(text.substr(0, colon), '(');
    std::uint64_t index = logNumber(range.substr(0, range.find(' '))).value_or(0);
    for (const std::string_view group : split(text.substr(colon + 1), ',')) {
        for (const std::string_view word : split(group, ' ')) {
            if (word.empty()) {
                continue;
            }
            const auto value = word == "(nil)" ? std::optional<std::uint64_t>(0) : logNumber(word);
            if (!value || index >= kMaxArgumentWords) {
                return;
            }
            words[index] = *value;
            ++index;
        }
    }
}

std::string tensorText(std::string_view text) {
    const std::string type = lowerCase(logField(text, "dtype:"));
    std::string name = type.starts_with("dt_") ? type.substr(3) : type;
    if (name == "float") {
        name = "float32";
    }
    const std::string_view extents = logField(text, "shape:", ";");
    const std::optional<Shape> shape = parseShape(extents);
    std::vector<std::string> parts = {name, shape ? shapeText(*shape) : std::string(extents),
                                      std::string(logField(text, "format:"))};
    std::erase(parts, "");
    const std::string_view role = text.substr(0, text.find(':'));
    return keptLogText(fmt::format("{} {}: {}", role, logField(text.substr(role.size()), ":"), fmt::join(parts, " ")));
}

void addArgument(LoggedIncident& incident, Message argument) {
    if (incident.arguments.size() < kMaxArguments) {
        addOnce(incident.arguments, std::move(argument));
    }
}

void addLaunchDetail(LoggedFault& fault, std::string_view line) {
    const std::string_view text = logField(line, "[AIC_INFO]", "");
    if (text.starts_with("input:") || text.starts_with("output:")) {
        addArgument(fault.incident, Message::verbatim(tensorText(text)));
    } else if (const std::string_view function = logField(text, "dev_func:"); !function.empty()) {
        fault.incident.kernel = keptLogText(function.substr(0, function.rfind("__")));
    } else if (text.starts_with("args") && mentions(text, "before execute")) {
        addArgumentWords(fault.wordsBefore, text);
    } else if (text.starts_with("args") && mentions(text, "after execute")) {
        addArgumentWords(fault.wordsAfter, text);
    } else if (!text.empty() || mentions(line, "argsSize=")) {
        for (const auto& [key, name] : kLaunchParameters) {
            if (const std::string_view value = logField(line, key, ","); !value.empty()) {
                addArgument(fault.incident,
                            Message::verbatim(fmt::format("{}: {}", name, shortened(value, kMaxParameterLength))));
            }
        }
        if (const std::string_view size = logField(line, "argsSize=", ","); !size.empty()) {
            addArgument(fault.incident, Message("bytes of arguments: {}", shortened(size, kMaxParameterLength)));
        }
    }
}

std::string programCounterText(const CoreReport& report) {
    if (!report.programCounter) {
        return {};
    }
    const std::uint64_t start = report.kernelStart.value_or(0) & kAddressMask;
    const std::uint64_t current = *report.programCounter & kAddressMask;
    return start != 0 && current >= start ? "+" + hexText(current - start) : hexText(*report.programCounter);
}

std::vector<Message> causesOf(const CoreReport& report) {
    std::vector<Message> causes = coreErrorCauses(*report.bits);
    if (report.errorNumber != 0) {
        causes.push_back(Message("error number {}", report.errorNumber));
    }
    if (report.unplacedBits != 0) {
        causes.push_back(Message("further error bits {}, whose meaning is not known", hexText(report.unplacedBits)));
    }
    if (!report.explanation.empty()) {
        causes.push_back(Message("the log says: {}", report.explanation));
    }
    return causes;
}

std::vector<LoggedError> mergedErrors(const std::vector<CoreReport>& reports) {
    std::vector<LoggedError> errors;
    for (const CoreReport& report : reports) {
        if (!report.bits) {
            continue;
        }
        const LoggedError error{
            .code = coreErrorCode(report.errorNumber != 0 ? CoreErrorBits{report.errorNumber} : *report.bits),
            .programCounter = programCounterText(report)};
        auto same = std::ranges::find_if(errors, [&](const LoggedError& other) {
            return other.code == error.code && other.programCounter == error.programCounter;
        });
        if (same == errors.end()) {
            same = errors.insert(same, error);
        }
        LoggedError& merged = *same;
        for (Message& cause : causesOf(report)) {
            addOnce(merged.causes, std::move(cause));
        }
        if (report.core) {
            addOnce(merged.cores, *report.core);
            std::ranges::sort(merged.cores);
        }
    }
    return errors;
}

std::vector<Message> observationsOf(const LoggedFault& fault) {
    std::vector<Message> observations;
    if (fault.dumpFailed) {
        observations.push_back(Message("The exception dump failed; the address of an input or output may be bad."));
    }
    if (std::ranges::any_of(fault.reports, [](const CoreReport& report) { return report.programCounter == 0U; })) {
        observations.push_back(Message("The program counter is 0; the code of the kernel may have been overwritten."));
    }
    // "dha status 1" is the name of a register, so it means little without the error that an atomic add raises.
    if (fault.hasDhaStatus && std::ranges::any_of(fault.reports, [](const CoreReport& report) {
            return report.bits && hasBit(*report.bits, kMemoryErrorBit);
        })) {
        observations.push_back(Message("The memory error came with a DHA status, the sign of an atomic add overflow."));
    }
    for (const auto& [index, before] : fault.wordsBefore) {
        if (const auto after = fault.wordsAfter.find(index);
            after != fault.wordsAfter.end() && after->second != before) {
            observations.push_back(Message("The arguments changed during execution, first word {} from {} to {}.",
                                           index, hexText(before), hexText(after->second)));
            break;
        }
    }
    return observations;
}

} // namespace

std::string keptLogText(std::string_view text) {
    return shortened(text, kMaxTextLength);
}

CoreReport parseCoreReport(std::string_view line) {
    CoreReport report{.isVectorCore = mentions(line, "aivec"),
                      .core = logId(line, "core id is"),
                      .serialNumber = logId(line, "serial number is"),
                      .kernelStart = logNumber(logField(line, "pc start:")),
                      .programCounter = logNumber(logField(line, "current:")),
                      .explanation = explanationIn(line)};
    const std::string_view code = logField(line, "error code =");
    if (code.starts_with("0x")) {
        report.bits = parseBits(code.substr(2));
    } else if (const auto number = logNumber(code)) {
        report.bits = CoreErrorBits{};
        report.errorNumber = *number;
    }
    return report;
}

void LoggedFault::addReport(CoreReport report) {
    awaitsExtension = reports.size() < kMaxReports;
    if (awaitsExtension) {
        reports.push_back(std::move(report));
    }
}

void LoggedFault::addDetail(std::string_view line) {
    if (mentions(line, "The extend info")) {
        if (std::exchange(awaitsExtension, false)) {
            extend(reports.back(), line);
        }
    } else if (mentions(line, "dha status 1")) {
        hasDhaStatus = true;
    } else if (mentions(line, "exception to file failed") || mentions(line, "Dump exception info failed")) {
        dumpFailed = true;
    } else if (const std::string_view path = logField(line, "dump exception to file, file:", ""); !path.empty()) {
        incident.dumpFile = keptLogText(afterLast(path, '/'));
    } else {
        addLaunchDetail(*this, line);
    }
}

LoggedIncident LoggedFault::describe() const {
    LoggedIncident described = incident;
    described.errors = mergedErrors(reports);
    described.observations = observationsOf(*this);
    return described;
}

} // namespace dumpscope::cann
