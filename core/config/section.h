#pragma once

#include "core/config/dump_config.h"
#include "core/formats/json.h"

namespace dumpscope::config {

using Words = std::initializer_list<std::string_view>;

/// An object in a configuration. A getter notes what is wrong with a value, and then gives what it would for an absent
/// one. Of a repeated key the last counts, as it does for the producers.
class Section {
public:
    /// A value that is no object reads as an empty one.
    Section(const JsonValue& object, std::string path, ConfigRemarks& remarks)
        : m_object(&object), m_path(std::move(path)), m_remarks(&remarks) {}

    const JsonValue* find(std::string_view key) const;
    bool has(std::string_view key) const { return find(key) != nullptr; }
    /// An empty key stands for the section itself.
    std::string pathOf(std::string_view key) const;

    void say(Severity severity, std::string_view key, Message message) const;
    void refuse(std::string_view key, Message message) const { say(Severity::Refused, key, std::move(message)); }
    void warn(std::string_view key, Message message) const { say(Severity::Silent, key, std::move(message)); }
    void note(std::string_view key, Message message) const { say(Severity::Note, key, std::move(message)); }

    void require(Words keys) const;
    /// Notes repeated keys, and the others that begin with `prefix`: a producer passes over those in silence.
    void expectOnly(Words keys, std::string_view prefix = {}) const;

    std::optional<std::string> text(std::string_view key) const;
    std::optional<std::string> word(std::string_view key, Words allowed) const;
    std::optional<bool> flag(std::string_view key) const;
    std::optional<std::uint64_t> number(std::string_view key, std::uint64_t most = UINT64_MAX) const;
    std::span<const JsonValue> items(std::string_view key) const;
    std::vector<std::string> texts(std::string_view key) const;
    std::vector<std::string> words(std::string_view key, Words allowed) const;
    std::vector<NameRule> names(std::string_view key, NameRule::Match match = NameRule::Match::Exact) const;
    Section section(std::string_view key) const;
    std::vector<Section> sections(std::string_view key) const;

private:
    const JsonValue* expect(std::string_view key, bool (JsonValue::*fits)() const, const Message& rule) const;
    bool allows(std::string_view key, std::string_view value, Words allowed) const;

    const JsonValue* m_object;
    std::string m_path;
    ConfigRemarks* m_remarks;
};

/// Whether two texts differ only in letter case and a typing error.
bool isTypoFor(std::string_view typed, std::string_view meant);

/// The pattern in "name-regex(pattern)".
std::optional<std::string_view> regexIn(std::string_view text);

} // namespace dumpscope::config
