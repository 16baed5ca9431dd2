#pragma once

#include "core/catalog/catalog.h"
#include "core/report/report.h"

// What the reports of all commands share. Whatever a report is made from must outlive it.
namespace dumpscope {

/// The fields that say which tensor a row is about, followed by `others`.
std::vector<Column> refColumns(const Catalog& catalog, std::initializer_list<Column> others);
void appendRef(const Catalog& catalog, const TensorView& tensor, std::vector<Cell>& cells);

/// A report that names the dump and states its coverage.
Report reportOn(const Catalog& catalog, std::string_view title);

Table problemsTable(std::vector<Error> problems);

/// The histogram of a tensor that has been scanned; nothing if it has no values or they cannot be read.
std::optional<Chart> chartOf(const TensorView& tensor, std::string caption, const Job& job);

CellList listOf(const std::vector<std::string>& texts);

} // namespace dumpscope
