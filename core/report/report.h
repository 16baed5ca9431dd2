#pragma once

#include "core/report/illustrations.h"
#include "core/report/sentences.h"

#include <functional>
#include <string>
#include <variant>

// A report is tables of typed cells. Each output format renders them; no command formats anything itself.
namespace dumpscope {

struct Cell;

struct CellList {
    std::vector<Cell> items;
};

struct CellRecord {
    std::vector<std::pair<std::string_view, Cell>> fields;
};

/// The first alternative is "unknown". Text is untrusted. Views and shapes must outlive the report.
struct Cell
    : std::variant<std::monostate, bool, Number, std::string_view, std::string, const Shape*, CellList, CellRecord> {
    using variant::variant;
};

template <class T>
Cell cellOf(const std::optional<T>& value) {
    if constexpr (std::is_same_v<T, Shape>) {
        return value ? Cell(&*value) : Cell();
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
        return value ? Cell(Number(std::uint64_t{*value})) : Cell();
    } else {
        return value ? Cell(Number(*value)) : Cell();
    }
}

inline Cell countCell(std::uint64_t count) {
    return Number(count);
}

/// Unknown if the text is empty.
template <class Text>
Cell textCell(Text text) {
    return text.empty() ? Cell() : Cell(std::move(text));
}

/// As pushing `cellOf(value)` or `textCell(text)`, without the move, for tables of millions of rows.
template <class T>
void appendCell(const std::optional<T>& value, std::vector<Cell>& cells) {
    if (!value) {
        cells.emplace_back();
    } else if constexpr (std::is_same_v<T, Shape>) {
        cells.emplace_back(&*value);
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
        cells.emplace_back(std::uint64_t{*value});
    } else {
        cells.emplace_back(*value);
    }
}

inline void appendCell(std::string_view text, std::vector<Cell>& cells) {
    if (text.empty()) {
        cells.emplace_back();
    } else {
        cells.emplace_back(text);
    }
}

/// How people read a cell: six digits, "2×3", and nothing for an unknown one.
std::string displayText(const Cell& cell);

/// A word that programs get as it is, such as "input" or "likely", in the language in use.
std::string_view keywordText(std::string_view keyword);

struct Column {
    /// In JSON and CSV.
    std::string_view key;
    /// In a terminal and in HTML, which leave out columns without one.
    std::string_view title = {};
    bool isNumber = false;
    /// Written after all others, so that they keep their positions.
    bool comesLast = false;
    /// It tells which call a row is about. A narrow terminal puts such columns in a line above the call's rows.
    bool namesCall = false;
    /// A narrow terminal leaves out the columns with the highest first, and none with 0.
    std::uint8_t dispensability = 0;
    bool countsBadValues = false;
};

/// Whether people should notice the cell: a count of bad values, or a number that is not finite.
bool showsTrouble(const Column& column, const Cell& cell);

/// JSON is for programs; the other formats are for people.
enum class Audience : std::uint8_t { All, Programs, People };

struct Table {
    std::string_view key;
    std::string title;
    std::vector<Column> columns;
    std::size_t rows = 0;
    /// Appends one cell for each column. Called from several threads at once.
    std::function<void(std::size_t row, std::vector<Cell>& cells)> fill;
    /// A terminal shows no more rows than this, and says how many there are.
    std::size_t terminalRows = SIZE_MAX;
    Audience audience = Audience::All;
    /// HTML shows it on a click, as it is for looking things up.
    bool isFolded = false;
};

/// What happened, in whole sentences and then under labels.
struct Account {
    bool empty() const { return sentences.empty() && details.empty(); }
    /// As plain text: "Label: text", with the lines of a longer text indented below its label.
    std::vector<std::string> lines() const;

    std::vector<std::string> sentences;
    Details details;
};

/// Lines that are shown as they are, such as a stack.
struct Listing {
    std::string title;
    std::vector<std::string> lines;
};

struct Report {
    std::string title;
    /// The answer, in a sentence; what is behind it; and then what supports or limits it.
    std::string headline;
    Account account;
    std::vector<std::string> remarks;
    bool isAlarming = false;
    bool isIncomplete = false;
    /// The members of the JSON object that come before the tables.
    CellRecord facts;
    std::vector<Table> tables;
    /// A CSV file holds one table: this, or else the first.
    std::optional<Table> csvTable;
    /// Shown in HTML.
    Illustrations illustrations;
    std::vector<Listing> listings;
};

/// The account and the remarks, as plain text.
std::vector<std::string> linesBelowHeadline(const Report& report);

} // namespace dumpscope
