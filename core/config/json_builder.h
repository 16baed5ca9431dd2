#pragma once

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <string>
#include <string_view>
#include <vector>

namespace dumpscope::config {

/// Writes one object, indented for people who go on to edit it.
class JsonBuilder {
public:
    JsonBuilder() {
        m_writer.SetIndent(' ', 2);
        m_writer.StartObject();
    }

    template <class Value>
    void add(std::string_view key, const Value& value) {
        put(key);
        put(value);
    }

    /// `fill` adds the members.
    template <class Fill>
    void addObject(std::string_view key, Fill fill) {
        put(key);
        putObject(fill);
    }

    /// `fill` calls `put` or `putObject` for each item.
    template <class Fill>
    void addArray(std::string_view key, Fill fill) {
        put(key);
        m_writer.StartArray();
        fill();
        m_writer.EndArray();
    }

    template <class Fill>
    void putObject(Fill fill) {
        m_writer.StartObject();
        fill();
        m_writer.EndObject();
    }

    template <class Value>
    void put(const Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            m_writer.Bool(value);
        } else if constexpr (std::is_integral_v<Value>) {
            m_writer.Int64(value);
        } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
            const std::string_view text(value);
            m_writer.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
        } else {
            m_writer.StartArray();
            for (const auto& item : value) {
                put(item);
            }
            m_writer.EndArray();
        }
    }

    std::string finish() {
        m_writer.EndObject();
        return std::string(m_buffer.GetString(), m_buffer.GetSize()) + "\n";
    }

private:
    rapidjson::StringBuffer m_buffer;
    rapidjson::PrettyWriter<rapidjson::StringBuffer> m_writer{m_buffer};
};

} // namespace dumpscope::config
