#pragma once

#include "core/catalog/catalog.h"
#include "core/catalog/layer_path.h"

namespace dumpscope {

class CallLayers;

/// A name, a scope, a module path or a glob that selects operators, in whichever spelling the dump has their names.
class NodePattern {
public:
    explicit NodePattern(std::string_view text);

    bool matchesName(std::string_view name) const;
    /// For operators whose modules are recorded apart from their names.
    bool matchesScope(std::string_view scope) const;
    /// The module itself or one around it. A path with a dot need not begin at the outermost module.
    bool matchesModule(std::string_view path) const;

private:
    std::string m_full;
    std::string m_leaf;
    std::string m_spelled;
    bool m_isGlob;
};

/// Remembers a yes or no for each value of a pool, for any number of threads. A million tensors share far fewer names.
template <class Value, class Pool = Interner<Value>>
class Memo {
public:
    explicit Memo(const Pool& pool) : m_answers(pool.size()) {}

    template <class Ask>
    bool get(Id<Value> id, Ask ask) const {
        std::atomic<Answer>& answer = m_answers[id.index()];
        Answer known = answer.load(std::memory_order_relaxed);
        if (known == Answer::NotAsked) {
            known = ask() ? Answer::Yes : Answer::No;
            answer.store(known, std::memory_order_relaxed);
        }
        return known == Answer::Yes;
    }

private:
    enum class Answer : std::uint8_t { NotAsked, No, Yes };

    mutable std::vector<std::atomic<Answer>> m_answers;
};

using StringMemo = Memo<std::string, StringPool>;

/// Tells whether any of some patterns selects the operator of a tensor. With no patterns, all are selected.
class NodeMatcher {
public:
    NodeMatcher(const Catalog& catalog, std::span<const std::string> patterns);

    bool matches(const TensorView& tensor) const;

private:
    const StringPool& m_strings;
    std::vector<NodePattern> m_patterns;
    std::vector<LayerPattern> m_layerPatterns;
    /// Null without `m_layerPatterns`.
    std::shared_ptr<const CallLayers> m_layers;
    StringMemo m_names;
    StringMemo m_scopes;
    StringMemo m_modules;
};

} // namespace dumpscope
