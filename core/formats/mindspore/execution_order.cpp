#include "core/formats/mindspore/execution_order.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/formats/csv.h"
#include "core/formats/damage_log.h"

#include <functional>
#include <utility>

namespace dumpscope::mindspore {
namespace {

/// Gives `visit` each cell of a table of one column, and adds the file and the line to its error.
Result<> visitColumn(const std::string& path, const std::function<Result<>(std::string_view)>& visit) {
    ASSIGN_OR_RETURN(const std::string text, readFile(path, kMaxCsvFileSize));
    CsvSplitter splitter;
    for (CsvLines lines(text); lines.next();) {
        const Result<> outcome =
            splitter.splitInto(lines.text(), 1).and_then([&](CsvCells cells) { return visit(cells.front()); });
        if (!outcome) {
            return fail(path, lines.at(outcome.error().message));
        }
    }
    return {};
}

} // namespace

Result<std::vector<std::string>> readExecutionOrder(const std::string& path) {
    constexpr std::string_view kHeader = "NodeExecutionOrder-FullNameWithScope";
    std::vector<std::string> names;
    bool hasHeader = false;
    RETURN_IF_ERROR(visitColumn(path, [&](std::string_view cell) -> Result<> {
        if (!equalsIgnoringCase(cell, kHeader)) {
            names.emplace_back(cell);
        } else if (!hasHeader) {
            hasHeader = true;
            // What came before was a title.
            names.clear();
        }
        return {};
    }));
    if (!hasHeader && !names.empty()) {
        return fail(path, Message("not an execution order: the header {} is missing", excerpt(kHeader)));
    }
    return names;
}

Result<std::vector<std::int64_t>> readGraphHistory(const std::string& path) {
    std::vector<std::int64_t> steps;
    RETURN_IF_ERROR(visitColumn(path, [&](std::string_view cell) -> Result<> {
        const std::optional<std::uint64_t> step = parseCsvCount(cell);
        if (!step || !std::in_range<std::int64_t>(*step)) {
            return fail(Message("{} is not a step number", excerpt(cell)));
        }
        steps.push_back(static_cast<std::int64_t>(*step));
        return {};
    }));
    return steps;
}

} // namespace dumpscope::mindspore
