#include "core/catalog/node_pattern.h"

#include "core/base/text.h"
#include "core/formats/mindspore/file_name.h"

#include <algorithm>

namespace dumpscope {
namespace {

std::string normalised(std::string_view text) {
    text = trimmed(text);
    // MindInsight shows this before a name, but no dump has it.
    if (text.starts_with("kernel_graph_") && text.find('/') != std::string_view::npos) {
        text.remove_prefix(text.find('/') + 1);
    }
    text.remove_suffix(text.ends_with('/') ? 1 : 0);
    return text.starts_with("Default--") ? mindspore::oldOperatorName(text).first : std::string(text);
}

bool isBelow(std::string_view name, std::string_view scope, char separator) {
    return name.size() > scope.size() && name.starts_with(scope) && name[scope.size()] == separator;
}

} // namespace

NodePattern::NodePattern(std::string_view text)
    : m_full(normalised(text)), m_leaf(afterLast(m_full, '/')), m_spelled(cann::fileSpelling(m_full)),
      m_isGlob(isGlob(m_full)) {}

bool NodePattern::matchesName(std::string_view name) const {
    const bool nameIsFull = name.find('/') != std::string_view::npos;
    const bool patternIsFull = m_leaf.size() < m_full.size();
    if (m_isGlob) {
        return matchesGlob(m_full, name) || (nameIsFull ? !patternIsFull && matchesGlob(m_full, afterLast(name, '/'))
                                                        : patternIsFull && matchesGlob(m_spelled, name));
    }
    if (name == m_full || isBelow(name, m_full, '/') || isBelow(name, m_full, '.')) {
        return true;
    }
    if (nameIsFull) {
        return !patternIsFull &&
               (afterLast(name, '/') == m_full || (name.size() == m_full.size() && cann::fileSpelling(name) == m_full));
    }
    // An underscore stands for a slash only in a name that was spelled for a file, as MindSpore's kernels are.
    const bool isSpelled = patternIsFull || name.find("-op") != std::string_view::npos;
    return name == m_leaf || name == m_spelled ||
           name == std::string_view(m_spelled).substr(m_full.size() - m_leaf.size()) ||
           (isSpelled && isBelow(name, m_spelled, '_'));
}

bool NodePattern::matchesScope(std::string_view scope) const {
    if (m_isGlob) {
        return m_leaf.size() < m_full.size() && matchesGlob(m_full, std::string(scope) + "/");
    }
    return ("/" + std::string(scope) + "/").find("/" + m_full + "/") != std::string::npos;
}

NodeMatcher::NodeMatcher(const Catalog& catalog, std::span<const std::string> patterns)
    : m_patterns(patterns.begin(), patterns.end()), m_names(catalog.pools().strings),
      m_scopes(catalog.pools().strings) {}

bool NodeMatcher::matches(const TensorView& tensor) const {
    const auto any = [this](auto test, const std::string& text) {
        return std::ranges::any_of(m_patterns, [&](const NodePattern& pattern) { return (pattern.*test)(text); });
    };
    const Execution& op = tensor.execution();
    return m_patterns.empty() || m_names.get(op.name, [&] { return any(&NodePattern::matchesName, tensor.op()); }) ||
           (op.scope != StringId() &&
            m_scopes.get(op.scope, [&] { return any(&NodePattern::matchesScope, tensor.scope()); }));
}

} // namespace dumpscope
