#include "core/compare/operators.h"

#include "core/base/text.h"
#include "core/ops/names.h"

#include <algorithm>

namespace dumpscope {
namespace {

OperatorName renamed(std::string_view name, std::span<const Mapping::Entry> prefixes) {
    const auto withoutStar = [](std::string_view prefix) { return prefix.substr(0, prefix.size() - 1); };
    for (const auto& [from, to] : prefixes) {
        if (const auto replaced = withPrefixReplaced(name, withoutStar(from.op), withoutStar(to.op))) {
            return OperatorName(*replaced);
        }
    }
    return OperatorName(name);
}

} // namespace

Operators::Operators(const Catalog& catalog, ChunkRange chunks, std::span<const Mapping::Entry> prefixes)
    : m_catalog(catalog) {
    std::unordered_map<StringId, std::uint64_t> types{{StringId(), 0}};
    for (std::size_t chunk = chunks.first; chunk < chunks.end; ++chunk) {
        for (const Execution& op : catalog.chunks()[chunk]->executions) {
            const TensorView first = catalog.tensorIn(chunk, op.firstTensor);
            const auto [type, isNew] = types.try_emplace(op.type);
            if (isNew) {
                type->second = Hash().add(comparableType(first.opType())).value();
            }
            const auto tensors = std::span(first.chunk().tensors).subspan(op.firstTensor, op.tensorCount);
            const auto output = std::ranges::find(tensors, Direction::Output, &TensorRecord::io);
            m_firsts.push_back(first);
            m_traits.push_back({renamed(first.op(), prefixes),
                                op.scope == StringId() ? 0 : renamed(afterLast(first.scope(), '/'), prefixes).whole(),
                                type->second,
                                output == tensors.end() ? -1 : catalog.pools().forms[output->form].count().value_or(-1),
                                op.graph.value_or(0)});
        }
    }
    if (!m_firsts.empty()) {
        m_graphs = catalog.graphs().entriesFor(m_firsts.front().place());
    }
}

std::vector<TensorView> Operators::tensors(std::uint32_t position) const {
    std::vector<TensorView> all = m_firsts[position].siblings();
    std::erase_if(all, [](const TensorView& tensor) { return !isPort(tensor.io()); });
    return all;
}

std::optional<TensorView> Operators::tensorAt(std::uint32_t position, Slot slot) const {
    const std::vector<TensorView> all = tensors(position);
    const auto found = std::ranges::find(all, slot, [](const TensorView& t) { return Slot(t.io(), t.slot()); });
    return found == all.end() ? std::nullopt : std::optional(*found);
}

std::span<const std::uint32_t> Operators::named(const OperatorName& name) {
    if (m_byName.empty()) {
        for (std::uint32_t at = 0; at < size(); ++at) {
            m_byName[OperatorName(m_firsts[at].op()).whole()].push_back(at);
        }
    }
    const auto found = m_byName.find(name.whole());
    return found == m_byName.end() ? std::span<const std::uint32_t>() : found->second;
}

std::optional<Original> Operators::originalOf(const TensorView& output, const Job& job) const {
    std::string_view text = output.original();
    if (text.empty() && !m_graphs.empty()) {
        const std::optional<NodeRef> ref =
            m_catalog.graphs().find(m_graphs, output.execution().graph, output.op(), job);
        const auto port = ref ? portOfSlot(ref->node(), Direction::Output, output.slot()) : std::nullopt;
        if (port && *port < ref->node().outputPorts.size()) {
            text = ref->node().outputPorts[*port].original;
        }
    }
    const auto slot = parseNumber<std::uint32_t>(afterLast(text, ':'));
    const std::string_view name = slot ? text.substr(0, text.rfind(':')) : text;
    if (name.empty() || (name == output.op() && slot.value_or(output.slot()) == output.slot())) {
        return std::nullopt;
    }
    return Original{OperatorName(name), slot.value_or(0)};
}

} // namespace dumpscope
