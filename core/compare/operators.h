#pragma once

#include "core/compare/mapping_file.h"
#include "core/compare/operator_matching.h"
#include "core/flow/flow.h"

namespace dumpscope {

/// An output of the graph from before fusion.
struct Original {
    OperatorName name;
    std::uint32_t slot;

    bool isLike(const Original& other) const { return name.stem == other.name.stem && slot == other.slot; }
};

/// The executions of one place, by their positions in it.
class Operators {
public:
    using Slot = std::pair<Direction, std::uint32_t>;

    /// `prefixes` are the entries of a mapping that rename this side.
    Operators(const Catalog& catalog, ChunkRange chunks, std::span<const Mapping::Entry> prefixes);

    std::uint32_t size() const { return static_cast<std::uint32_t>(m_firsts.size()); }
    const std::vector<OperatorTraits>& traits() const { return m_traits; }
    const TensorView& first(std::uint32_t position) const { return m_firsts[position]; }
    /// Without raw memory, which means nothing in another run.
    std::vector<TensorView> tensors(std::uint32_t position) const;
    std::optional<TensorView> tensorAt(std::uint32_t position, Slot slot) const;
    /// In execution order.
    std::span<const std::uint32_t> named(const OperatorName& name);
    /// The output that this one equals, from the dump or its graph, if that is another.
    std::optional<Original> originalOf(const TensorView& output, const Job& job) const;

private:
    const Catalog& m_catalog;
    std::vector<TensorView> m_firsts;
    std::vector<OperatorTraits> m_traits;
    std::vector<std::size_t> m_graphs;
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> m_byName;
};

} // namespace dumpscope
