#include "tests/support/checking.h"

#include "core/report/watch_text.h"
#include "core/watch/watch_file.h"

#include <fmt/format.h>

namespace dumpscope::test {

CheckResult checkDump(const std::string& path, std::string_view watchFile, const CheckOptions& options) {
    const auto evaluator =
        std::make_shared<Evaluator>(must(openSource({path}, {})->read({})), std::make_shared<ValueCache>());
    return must(check(evaluator, must(parseWatchFile(watchFile)), options, {}));
}

std::string outcomeText(const CheckResult& result) {
    std::vector<std::string> parts;
    for (const Outcome& hit : result.hits) {
        parts.emplace_back("hit");
        for (const Measurement& measurement : result.measurementsOf(hit)) {
            parts.back() += fmt::format(" {}={}", measurement.parameter->name,
                                        measurement.value ? shortText(*measurement.value) : "?");
        }
    }
    for (const Outcome& outcome : result.unchecked) {
        parts.push_back("unchecked: " + uncheckedReasonOf(result, outcome));
    }
    return parts.empty() ? "pass" : fmt::to_string(fmt::join(parts, " | "));
}

} // namespace dumpscope::test
