#pragma once

#include "core/compare/name_cache.h"
#include "core/compare/operator_matching.h"
#include "core/compare/stages.h"

namespace dumpscope {

/// An output of the graph from before fusion.
struct Original {
    OperatorName name;
    std::uint32_t slot;

    bool isLike(const Original& other) const { return name.stem == other.name.stem && slot == other.slot; }
};

/// The executions of one place, by their positions in it. Those of a pipeline are the calls of each stage's first rank,
/// ordered and numbered as if one rank had run all layers.
class Operators {
public:
    using Slot = std::pair<Direction, std::uint32_t>;

    Operators(const Catalog& catalog, const Pipeline& pipeline, NameCache& names);

    const Catalog& catalog() const { return m_catalog; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(m_firsts.size()); }
    const std::vector<OperatorTraits>& traits() const { return m_traits; }
    const TensorView& first(std::uint32_t position) const { return m_firsts[position]; }
    /// Without raw memory, which means nothing in another run.
    std::vector<TensorView> tensors(std::uint32_t position) const;
    std::optional<TensorView> tensorAt(std::uint32_t position, Slot slot) const;
    /// In execution order.
    std::span<const std::uint32_t> named(const OperatorName& name);
    bool mayHaveOriginals() const { return m_namesOriginals || !m_graphs.empty(); }
    /// The output that this one equals, from the dump or its graph, if that is another.
    std::optional<Original> originalOf(const TensorView& output, const Job& job) const;

private:
    void add(const TensorView& call, std::uint64_t stage, std::uint64_t layerShift, NameCache& names);

    const Catalog& m_catalog;
    std::vector<TensorView> m_firsts;
    std::vector<OperatorTraits> m_traits;
    std::vector<std::size_t> m_graphs;
    bool m_namesOriginals = false;
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> m_byName;
};

} // namespace dumpscope
