#include "core/formats/name_mapping.h"

#include "core/base/file.h"
#include "core/base/language.h"
#include "core/formats/csv.h"
#include "core/formats/damage_log.h"

namespace dumpscope {

Result<NameMapping> readNameMapping(const std::string& path) {
    ASSIGN_OR_RETURN(const std::string text, readFile(path, kMaxCsvFileSize));
    NameMapping realNames;
    CsvSplitter splitter;
    for (CsvLines lines(text); lines.next();) {
        const Result<CsvCells> cells = splitter.splitInto(lines.text(), 2);
        if (!cells) {
            return fail(path, lines.at(cells.error().message));
        }
        const std::string_view shortName = cells->front();
        if (shortName.empty() || cells->back().empty()) {
            if (!lines.ended()) {
                break;
            }
            return fail(path,
                        lines.at(Message("{} is not a short name followed by a real name", excerpt(lines.text()))));
        }
        if (shortName.find('+') != std::string_view::npos && parseCsvReal(shortName)) {
            return fail(path, lines.at(Message("a spreadsheet has rounded the short name to {}", excerpt(shortName))));
        }
        realNames.insert_or_assign(std::string(shortName), cells->back());
    }
    return realNames;
}

} // namespace dumpscope
