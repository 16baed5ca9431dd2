#pragma once

#include "core/base/interner.h"
#include "core/compare/mapping_file.h"
#include "core/compare/operator_name.h"

#include <span>
#include <unordered_map>

namespace dumpscope {

/// Remembers the names of one side's calls and scopes, as every rank and step has the same. For one thread.
class NameCache {
public:
    /// `prefixes` are the entries of a mapping that rename this side.
    NameCache(const StringPool& strings, std::span<const Mapping::Entry> prefixes)
        : m_strings(strings), m_prefixes(prefixes) {}

    OperatorName ofCall(StringId name, std::uint64_t layerShift);
    /// Of the innermost call that the scope lists; 0 if there is none.
    std::uint64_t ofScope(StringId scope, std::uint64_t layerShift);
    std::uint64_t ofType(StringId type);

private:
    OperatorName nameOf(std::string_view name, std::uint64_t layerShift) const;

    const StringPool& m_strings;
    std::span<const Mapping::Entry> m_prefixes;
    std::unordered_map<StringId, OperatorName> m_calls;
    std::unordered_map<StringId, std::uint64_t> m_scopes{{StringId(), 0}};
    std::unordered_map<StringId, std::uint64_t> m_types{{StringId(), 0}};
};

} // namespace dumpscope
