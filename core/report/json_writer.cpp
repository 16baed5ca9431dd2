#include "core/base/text.h"
#include "core/report/writers.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

namespace dumpscope {
namespace {

void appendJson(const Cell& cell, std::string& text);

bool needsEscaping(std::string_view string) {
    // Without an early exit, so that it is vector code.
    unsigned char found = 0;
    for (const unsigned char c : string) {
        found |= static_cast<unsigned char>(static_cast<unsigned char>(c - 0x20) >= 0x5F) |
                 static_cast<unsigned char>(c == '"') | static_cast<unsigned char>(c == '\\');
    }
    return found != 0;
}

struct JsonAppender {
    std::string& text;

    void operator()(std::monostate /*unknown*/) const { text += "null"; }
    void operator()(bool flag) const { text += flag ? "true" : "false"; }
    void operator()(const std::string& string) const { (*this)(std::string_view(string)); }

    void operator()(const Number& number) const {
        if (std::isfinite(toDouble(number))) {
            appendExact(number, text);
        } else {
            (*this)(exactText(number));
        }
    }

    void operator()(std::string_view string) const {
        if (!needsEscaping(string)) {
            const std::size_t at = text.size();
            text.resize(at + string.size() + 2, '"');
            string.copy(&text[at + 1], string.size());
            return;
        }
        const std::string valid = validUtf8(string);
        rapidjson::StringBuffer buffer;
        rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(valid.data(),
                                                                  static_cast<rapidjson::SizeType>(valid.size()));
        text.append(buffer.GetString(), buffer.GetSize());
    }

    void operator()(const Shape* shape) const {
        appendAll('[', *shape, ']', [this](std::int64_t extent) { appendExact(extent, text); });
    }

    void operator()(const CellList& list) const {
        appendAll('[', list.items, ']', [this](const Cell& item) { appendJson(item, text); });
    }

    void operator()(const CellRecord& record) const {
        appendAll('{', record.fields, '}', [this](const auto& field) {
            (*this)(field.first);
            text += ':';
            appendJson(field.second, text);
        });
    }

    template <class Items, class Append>
    void appendAll(char open, const Items& items, char close, Append append) const {
        text += open;
        for (const auto& item : items) {
            if (&item != items.data()) {
                text += ',';
            }
            append(item);
        }
        text += close;
    }
};

void appendJson(const Cell& cell, std::string& text) {
    // Most cells are small counts.
    if (const auto* count = std::get_if<std::uint64_t>(std::get_if<Number>(&cell)); count != nullptr && *count < 10) {
        text.push_back(static_cast<char>('0' + *count));
        return;
    }
    std::visit(JsonAppender{text}, static_cast<const Cell::variant&>(cell));
}

void writeJsonTable(const Table& table, Output& output, const Job& job) {
    std::vector<std::string> keys;
    keys.reserve(table.columns.size());
    for (const Column& column : table.columns) {
        keys.push_back((keys.empty() ? "\n{\"" : ",\"") + std::string(column.key) + "\":");
    }
    output.write("\n\"" + std::string(table.key) + "\":[");
    const auto render = [&](std::size_t row, std::span<const Cell> cells, std::string& text) {
        if (row > 0) {
            text += ',';
        }
        for (std::size_t i = 0; i < cells.size(); ++i) {
            text += keys[i];
            appendJson(cells[i], text);
        }
        text += '}';
    };
    writeRows(table, table.rows, render, output, job);
    output.write("]");
}

} // namespace

void writeJson(const Report& report, Output& output, const Job& job) {
    CellRecord head{{{"summary", report.headline}}};
    head.fields.insert(head.fields.end(), report.facts.fields.begin(), report.facts.fields.end());
    std::string text;
    appendJson(head, text);
    text.pop_back();
    output.write(text);
    for (const Table& table : report.tables) {
        if (table.audience != Audience::People) {
            output.write(",");
            writeJsonTable(table, output, job);
        }
    }
    output.write("}\n");
}

} // namespace dumpscope
