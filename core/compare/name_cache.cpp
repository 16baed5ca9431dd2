#include "core/compare/name_cache.h"

#include "core/base/text.h"
#include "core/ops/names.h"

namespace dumpscope {

OperatorName NameCache::ofCall(StringId name, std::uint64_t layerShift) {
    if (layerShift != 0) {
        return nameOf(m_strings[name], layerShift);
    }
    if (const auto known = m_calls.find(name); known != m_calls.end()) {
        return known->second;
    }
    return m_calls.emplace(name, nameOf(m_strings[name], 0)).first->second;
}

std::uint64_t NameCache::ofScope(StringId scope, std::uint64_t layerShift) {
    if (layerShift != 0 && scope != StringId()) {
        return nameOf(afterLast(m_strings[scope], '/'), layerShift).whole();
    }
    const auto [known, isNew] = m_scopes.try_emplace(scope);
    if (isNew) {
        known->second = nameOf(afterLast(m_strings[scope], '/'), 0).whole();
    }
    return known->second;
}

std::uint64_t NameCache::ofType(StringId type) {
    const auto [known, isNew] = m_types.try_emplace(type);
    if (isNew) {
        known->second = Hash().add(comparableType(m_strings[type])).value();
    }
    return known->second;
}

OperatorName NameCache::nameOf(std::string_view name, std::uint64_t layerShift) const {
    if (layerShift != 0) {
        return nameOf(withLayerShifted(name, layerShift), 0);
    }
    const auto withoutStar = [](std::string_view prefix) { return prefix.substr(0, prefix.size() - 1); };
    for (const auto& [from, to] : m_prefixes) {
        if (const auto replaced = withPrefixReplaced(name, withoutStar(from.op), withoutStar(to.op))) {
            return OperatorName(*replaced);
        }
    }
    return OperatorName(name);
}

} // namespace dumpscope
