#pragma once

#include "core/catalog/coverage.h"
#include "core/report/report.h"

// What the reports of all commands share. Whatever a report is made from must outlive it.
namespace dumpscope {

/// The fields that say which tensor a row is about, followed by `others`.
std::vector<Column> refColumns(const Catalog& catalog, std::initializer_list<Column> others);
void appendRef(const Catalog& catalog, const TensorView& tensor, std::vector<Cell>& cells);

/// A report that names the dump and states its coverage.
Report reportOn(const Catalog& catalog, std::string_view title);
Report reportOn(const Catalog& catalog, const Coverage& coverage, std::string_view title);

Table problemsTable(std::vector<Error> problems);

/// Does nothing if there are no lines.
void addListing(Report& report, std::string title, std::vector<std::string> lines);

/// A table whose cells are made beforehand.
Table tableOf(std::string_view key, std::string title, std::vector<Column> columns,
              std::vector<std::vector<Cell>> rows);

/// Sums up unchecked tensors for people, so that a long list of them does not bury what was found.
class ReasonTally {
public:
    void add(const std::string& reason, const TensorView& tensor);
    /// The most frequent reason first.
    Table table(std::string title) const;

private:
    struct Entry {
        std::uint64_t count = 0;
        std::string first;
    };

    std::map<std::string, Entry> m_entries;
};

/// The fields of `refColumns` as one cell.
CellRecord refRecord(const Catalog& catalog, TensorId id);

CellList listOf(const std::vector<std::string>& texts);

} // namespace dumpscope
