#include "core/source/bundle/privacy.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace dumpscope {
namespace {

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
    if (name == "value" && omitsValues) {
        return false;
    }
    return !omitsPaths || value.find_first_of("/\\") == std::string_view::npos;
}

std::string Privacy::fileText(std::string_view path) const {
    return std::string(omitsPaths ? afterLast(path, '/') : path);
}

Message Privacy::causeOf(const Error& problem) const {
    return keepsText(problem.message.english())
               ? problem.message
               : Message("it could not be read; the cause named a path, and is left out");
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
            [*this](const std::string& name, const std::string& value) { return keepsAttribute(name, value); }};
}

} // namespace dumpscope
