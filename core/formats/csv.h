#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Tables in UTF-8, as a dump's producer writes them or a spreadsheet saves them again. No field in a dump spans lines,
// so each line is a record, and a stray quote damages only its own.
namespace dumpscope {

constexpr std::uint64_t kMaxCsvFileSize = 2 * kGiB;
constexpr std::size_t kMaxCsvLineSize = 64 * kKiB;
constexpr std::string_view kCsvSeparators = ",;\t";

/// Walks over the lines that hold something: not blank ones, rows of empty cells, or a spreadsheet's `sep=` line.
/// A copy goes on from the same place.
class CsvLines {
public:
    explicit CsvLines(std::string_view text) : m_rest(text) {}

    bool next();

    /// Without its line end or a byte-order mark.
    std::string_view text() const { return m_line; }
    /// False for a last line that has no line end, and so may be cut off.
    bool ended() const { return m_ended; }
    /// "line 12: " and then `message`.
    Message at(const Message& message) const;

private:
    std::string_view m_rest;
    std::string_view m_line;
    std::size_t m_number = 0;
    bool m_ended = true;
};

/// The first of `kCsvSeparators` after any quoted first cell; else a comma.
char firstSeparator(std::string_view line);

using CsvCells = std::span<const std::string_view>;

/// Errors give only the cause.
class CsvSplitter {
public:
    CsvSplitter();
    ~CsvSplitter();

    /// Cells are unquoted and trimmed. They last until the next call.
    Result<CsvCells> split(std::string_view line, char separator);

    /// For tables of names or integers, where only the last column can hold a separator, and may do so unquoted.
    /// Splits at the kind of separator that comes first, and gives `count` cells, some of which may be empty.
    Result<CsvCells> splitInto(std::string_view line, std::size_t count);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// '.' or ',' if `cell` has that mark in a place where it cannot be grouping thousands: "0,125", but not "1,125".
std::optional<char> certainDecimalMark(std::string_view cell);

/// Takes either decimal mark, a plus sign, and "inf" or "nan" in any letter case.
std::optional<double> parseCsvReal(std::string_view cell);

/// Takes "12", "12.0" and "1.2E+01". Refuses "1.2E+05" and "12.000", which may be rounded or grouped.
std::optional<std::uint64_t> parseCsvCount(std::string_view cell);

} // namespace dumpscope
