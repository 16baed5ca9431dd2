#include "core/base/text.h"
#include "core/report/writers.h"

#include <fmt/format.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

namespace dumpscope {
namespace {

bool needsEscaping(std::string_view string) {
    // Without an early exit, so that it is vector code.
    unsigned char found = 0;
    for (const unsigned char c : string) {
        found |= static_cast<unsigned char>(static_cast<unsigned char>(c - 0x20) >= 0x5F) |
                 static_cast<unsigned char>(c == '"') | static_cast<unsigned char>(c == '\\');
    }
    return found != 0;
}

/// A dump has millions of cells, and this buffer's appends are inlined, unlike those of a string.
class JsonText {
public:
    std::string_view view() const { return {m_text.data(), m_text.size()}; }
    void addRaw(std::string_view json) { m_text.append(json); }

    void add(const Cell& cell) {
        std::visit([this](const auto& value) { addValue(value); }, static_cast<const Cell::variant&>(cell));
    }

private:
    void addValue(std::monostate /*unknown*/) { addRaw("null"); }
    void addValue(bool flag) { addRaw(flag ? "true" : "false"); }
    void addValue(const std::string& string) { addValue(std::string_view(string)); }

    void addValue(const Number& number) {
        // Most cells are small counts.
        if (const auto* count = std::get_if<std::uint64_t>(&number); count != nullptr && *count < 10) {
            m_text.push_back(static_cast<char>('0' + *count));
        } else if (std::isfinite(toDouble(number))) {
            m_text.reserve(m_text.size() + kLongestExactText);
            m_text.resize(writeExact(number, m_text.end()) - m_text.begin());
        } else {
            addValue(exactText(number));
        }
    }

    void addValue(std::string_view string) {
        if (!needsEscaping(string)) {
            m_text.push_back('"');
            addRaw(string);
            m_text.push_back('"');
            return;
        }
        const std::string valid = validUtf8(string);
        rapidjson::StringBuffer buffer;
        rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(valid.data(),
                                                                  static_cast<rapidjson::SizeType>(valid.size()));
        addRaw({buffer.GetString(), buffer.GetSize()});
    }

    void addValue(const Shape* shape) {
        addAll('[', *shape, ']', [this](std::int64_t extent) { addValue(Number(extent)); });
    }

    void addValue(const CellList& list) {
        addAll('[', list.items, ']', [this](const Cell& item) { add(item); });
    }

    void addValue(const CellRecord& record) {
        addAll('{', record.fields, '}', [this](const auto& field) {
            addValue(field.first);
            m_text.push_back(':');
            add(field.second);
        });
    }

    template <class Items, class AddItem>
    void addAll(char open, const Items& items, char close, AddItem addItem) {
        m_text.push_back(open);
        for (const auto& item : items) {
            if (&item != items.data()) {
                m_text.push_back(',');
            }
            addItem(item);
        }
        m_text.push_back(close);
    }

    fmt::basic_memory_buffer<char, 2048> m_text;
};

void writeJsonTable(const Table& table, Output& output, const Job& job) {
    std::vector<std::string> keys;
    keys.reserve(table.columns.size());
    for (const Column& column : table.columns) {
        keys.push_back((keys.empty() ? "\n{\"" : ",\"") + std::string(column.key) + "\":");
    }
    output.write("\n\"" + std::string(table.key) + "\":[");
    const auto render = [&](std::size_t row, std::span<const Cell> cells, std::string& text) {
        JsonText json;
        if (row > 0) {
            json.addRaw(",");
        }
        for (std::size_t i = 0; i < cells.size(); ++i) {
            json.addRaw(keys[i]);
            json.add(cells[i]);
        }
        json.addRaw("}");
        text += json.view();
    };
    writeRows(table, table.rows, render, output, job);
    output.write("]");
}

} // namespace

void writeJson(const Report& report, Output& output, const Job& job) {
    CellRecord head{{{"summary", report.headline}}};
    head.fields.insert(head.fields.end(), report.facts.fields.begin(), report.facts.fields.end());
    JsonText json;
    json.add(head);
    // The object stays open for the tables.
    output.write(json.view().substr(0, json.view().size() - 1));
    for (const Table& table : report.tables) {
        if (table.audience != Audience::People) {
            output.write(",");
            writeJsonTable(table, output, job);
        }
    }
    output.write("}\n");
}

} // namespace dumpscope
