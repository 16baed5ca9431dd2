#include "core/source/bundle/privacy.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/ops/arguments.h"

#include <fmt/core.h>

#include <array>

namespace dumpscope {
namespace {

bool hasSlash(std::string_view text) {
    return text.find_first_of("/\\") != std::string_view::npos;
}

bool isIdentifier(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// An argument that is one number or flag, or one of the few that describe an operator's geometry. Texts, items of
/// lists and checksums can all tell what the model was given.
bool isHarmless(std::string_view name, std::string_view value) {
    constexpr auto kGeometry =
        std::to_array<std::string_view>({"axes", "axis", "dilation", "dilations", "dim", "dims", "kernel_size", "ksize",
                                         "pad", "pad_list", "pads", "perm", "shape", "stride", "strides"});
    const std::vector<std::string_view> steps = split(name, '.');
    if (name == "value" || steps.size() > 2 || !std::ranges::all_of(steps, isIdentifier)) {
        return false;
    }
    const auto isScalar = [](const ArgumentValue& argument) {
        return !std::holds_alternative<std::string>(argument.value) &&
               !std::holds_alternative<ArgumentValue::List>(argument.value);
    };
    const ArgumentValue argument = parseArgumentValue(value);
    if (const auto* items = std::get_if<ArgumentValue::List>(&argument.value)) {
        return std::ranges::count(kGeometry, steps.back()) > 0 && std::ranges::all_of(*items, isScalar);
    }
    return isScalar(argument) && (steps.size() == 1 || name.starts_with("input_"));
}

/// The same sentence without what it quotes from a file. Numbers, such as that of a line, stay.
Message withoutQuotes(Message message) {
    if (message.isVerbatim && message.key.find_first_not_of("0123456789,") != std::string::npos) {
        return Message::verbatim("...");
    }
    for (Message& argument : message.arguments) {
        argument = withoutQuotes(std::move(argument));
    }
    return message;
}

/// Scopes have slashes too, but do not begin with one, and do not end in the name of a file.
bool hasPath(std::string_view text) {
    for (std::size_t at = text.find_first_of("/\\"); at != std::string_view::npos;
         at = text.find_first_of("/\\", at + 1)) {
        const std::string_view rest = text.substr(at + 1, text.find_first_of(" \t\n/\\", at + 1) - at - 1);
        const bool beginsWord =
            at == 0 || std::string_view(" \t\n\"'([{<=:,;.~").find(text[at - 1]) != std::string_view::npos;
        if (!rest.empty() && (beginsWord || rest.find('.') != std::string_view::npos)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool Privacy::keepsText(std::string_view text) const {
    return !omitsPaths || !hasPath(text);
}

bool Privacy::keepsAttribute(std::string_view name, std::string_view value) const {
    if (name == kSourceAttribute && !keepsSource()) {
        return false;
    }
    if (name == kSourceAttribute) {
        return true;
    }
    if (omitsValues && !isHarmless(name, value)) {
        return false;
    }
    return !omitsPaths || (!hasSlash(name) && !hasSlash(value));
}

std::string Privacy::fileText(std::string_view path) const {
    return std::string(omitsPaths ? afterLast(path, '/') : path);
}

Message Privacy::causeOf(const Error& problem) const {
    const Message cause = omitsValues ? withoutQuotes(problem.message) : problem.message;
    return keepsText(cause.english()) ? cause
                                      : Message("it could not be read; the cause named a path, and is left out");
}

std::string Privacy::argumentText(std::string_view path) const {
    if (!omitsValues && !omitsPaths) {
        return std::string(path);
    }
    // The keys of a dictionary are the user's own text.
    std::string kept;
    for (const std::string_view step : split(path, '.')) {
        if (!kept.empty()) {
            kept += '.';
        }
        if (!isIdentifier(step) && !kept.empty()) {
            return kept + '*';
        }
        kept += hasSlash(step) ? "*" : step;
    }
    return kept;
}

std::string Privacy::runText(const std::string& run) const {
    return omitsPaths ? fmt::format("run-{:06x}", checksumOf(run) >> 40) : run;
}

Redaction Privacy::redactionFor(const std::string& run) const {
    return {[*this, run](const std::string& folder) {
                if (!omitsPaths) {
                    return folder;
                }
                const bool isInRun = (folder + "/").starts_with(run + "/");
                return isInRun ? runText(run) + folder.substr(run.size()) : runText(run);
            },
            [*this](const std::string& name, const std::string& value) { return keepsAttribute(name, value); },
            [*this](const std::string& path) { return argumentText(path); }};
}

} // namespace dumpscope
