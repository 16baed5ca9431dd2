#include "core/formats/csv.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <csv.h>
#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace dumpscope {
namespace {

bool isUtf8Text(std::string_view line) {
    unsigned char bits = 0;
    for (const char byte : line) {
        bits |= static_cast<unsigned char>(byte);
    }
    return line.find('\0') == std::string_view::npos && (bits < 0x80 || utf8::is_valid(line));
}

bool holdsNothing(std::string_view line) {
    return line.find_first_not_of(",;\t \"") == std::string_view::npos ||
           equalsIgnoringCase(line.substr(0, 4), "sep=") || equalsIgnoringCase(line.substr(0, 5), "\"sep=");
}

} // namespace

bool CsvLines::next() {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    while (!m_rest.empty()) {
        const auto* end = std::ranges::find_if(m_rest, [](char c) { return c == '\n' || c == '\r'; });
        m_line = {m_rest.begin(), end};
        m_rest.remove_prefix(m_line.size());
        m_ended = !m_rest.empty();
        m_rest.remove_prefix(m_rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, m_rest.size()));
        if (m_line.starts_with(kByteOrderMark)) {
            m_line.remove_prefix(kByteOrderMark.size());
        }
        ++m_number;
        if (!holdsNothing(m_line)) {
            return true;
        }
    }
    return false;
}

Message CsvLines::at(const Message& message) const {
    return Message("line {}: {}", m_number, message);
}

struct CsvSplitter::State {
    csv_parser parser{};
    /// As long as the line, which its cells cannot outgrow.
    std::string characters;
    std::size_t used = 0;
    std::vector<std::string_view> cells;

    void start() { csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI); }

    static void onCell(void* text, std::size_t size, void* self) {
        State& state = *static_cast<State*>(self);
        char* start = state.characters.data() + state.used;
        std::copy_n(static_cast<const char*>(text), size, start);
        state.used += size;
        // libcsv has trimmed all but the inside of quotes.
        const std::string_view cell(start, size);
        state.cells.push_back(cell.starts_with(' ') || cell.ends_with(' ') ? trimmed(cell) : cell);
    }
};

CsvSplitter::CsvSplitter() : m_state(std::make_unique<State>()) {
    m_state->start();
}

CsvSplitter::~CsvSplitter() {
    csv_free(&m_state->parser);
}

Result<CsvCells> CsvSplitter::split(std::string_view line, char separator) {
    if (!isUtf8Text(line)) {
        return fail(Message("the line is not UTF-8 text; if the file is not damaged, save it as UTF-8"));
    }
    if (line.size() > kMaxCsvLineSize) {
        return fail(Message("the line is longer than the limit of {}", sizeText(kMaxCsvLineSize)));
    }
    State& state = *m_state;
    state.characters.resize(std::max(state.characters.size(), line.size()));
    state.used = 0;
    state.cells.clear();
    csv_set_delim(&state.parser, static_cast<unsigned char>(separator));
    if (csv_parse(&state.parser, line.data(), line.size(), State::onCell, nullptr, &state) != line.size() ||
        csv_fini(&state.parser, State::onCell, nullptr, &state) != 0) {
        csv_free(&state.parser);
        state.start();
        return fail(Message("a quotation mark is out of place or not closed"));
    }
    return state.cells;
}

char firstSeparator(std::string_view line) {
    const std::size_t first = line.find_first_of(kCsvSeparators, line.starts_with('"') ? line.find('"', 1) : 0);
    return first == std::string_view::npos ? ',' : line[first];
}

Result<CsvCells> CsvSplitter::splitInto(std::string_view line, std::size_t count) {
    const char separator = firstSeparator(line);
    RETURN_IF_ERROR(split(line, separator));
    std::vector<std::string_view>& cells = m_state->cells;
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    if (cells.size() > count && line.find('"') == std::string_view::npos) {
        for (std::size_t skipped = 1; skipped < count; ++skipped) {
            line.remove_prefix(line.find(separator) + 1);
        }
        cells[count - 1] = trimmed(line.substr(0, line.find_last_not_of(",;\t ") + 1));
    } else if (cells.size() > count) {
        return fail(Message::plural("there is {} cell, not {}", "there are {} cells, not {}", cells.size(), count));
    }
    cells.resize(count);
    return cells;
}

std::optional<char> certainDecimalMark(std::string_view cell) {
    if (cell.starts_with('-') || cell.starts_with('+')) {
        cell.remove_prefix(1);
    }
    const std::size_t mark = cell.find_first_of(".,");
    if (mark == std::string_view::npos) {
        return std::nullopt;
    }
    const bool followsLeadingGroup = mark >= 1 && mark <= 3 && cell.front() != '0';
    const bool precedesThreeDigits = cell.size() == mark + 4 && isDigits(cell.substr(mark + 1));
    if (followsLeadingGroup && precedesThreeDigits) {
        return std::nullopt;
    }
    return cell[mark];
}

std::optional<double> parseCsvReal(std::string_view cell) {
    if (cell.starts_with('+')) {
        cell.remove_prefix(1);
    }
    if (const auto number = parseNumber<double>(cell)) {
        return number;
    }
    std::string withPoint(cell);
    std::ranges::replace(withPoint, ',', '.');
    return parseNumber<double>(withPoint);
}

std::optional<std::uint64_t> parseCsvCount(std::string_view cell) {
    if (const auto count = parseNumber<std::uint64_t>(cell)) {
        return count;
    }
    const std::optional<double> real = parseCsvReal(cell);
    const bool isExactCount = real && *real >= 0 && *real <= 0x1p53 && *real == std::floor(*real);
    if (!isExactCount || !certainDecimalMark(cell)) {
        return std::nullopt;
    }
    const auto count = static_cast<std::uint64_t>(*real);
    const std::size_t digitsGiven = std::min(cell.find_first_of("eE"), cell.size()) - 1;
    return digitsGiven >= std::to_string(count).size() ? std::optional(count) : std::nullopt;
}

} // namespace dumpscope
