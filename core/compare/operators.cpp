#include "core/compare/operators.h"

#include "core/base/text.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// What each stage adds to the numbers of its layers, where it counts them from 0 again.
std::vector<std::uint64_t> layerShiftsOf(const Catalog& catalog, const Pipeline& pipeline) {
    std::vector<std::uint64_t> shifts(pipeline.size());
    std::uint64_t next = 0;
    for (std::size_t stage = 0; pipeline.size() > 1 && stage < pipeline.size(); ++stage) {
        std::set<std::uint64_t> layers;
        forEachCall(catalog, pipeline[stage].front(), [&](const TensorView& call) {
            if (const std::optional<std::uint64_t> layer = layerOf(call.op())) {
                layers.insert(*layer);
            }
        });
        if (!layers.empty()) {
            shifts[stage] = next - std::min(next, *layers.begin());
            next = *layers.rbegin() + shifts[stage] + 1;
        }
    }
    return shifts;
}

} // namespace

Operators::Operators(const Catalog& catalog, const Pipeline& pipeline, NameCache& names) : m_catalog(catalog) {
    const std::vector<std::uint64_t> shifts = layerShiftsOf(catalog, pipeline);
    std::size_t calls = 0;
    for (const Stage& stage : pipeline) {
        for (std::size_t chunk = stage.front().first; chunk < stage.front().end; ++chunk) {
            calls += catalog.chunks()[chunk]->executions.size();
        }
    }
    m_firsts.reserve(calls);
    m_traits.reserve(calls);
    // The forward pass runs through the stages, and the backward pass back.
    std::vector<std::vector<TensorView>> fromBackward(pipeline.size());
    for (std::size_t stage = 0; stage < pipeline.size(); ++stage) {
        const bool isLast = stage + 1 == pipeline.size();
        forEachCall(catalog, pipeline[stage].front(), [&](const TensorView& call) {
            if (isLast || (fromBackward[stage].empty() && call.pass() == Pass::Forward)) {
                add(call, stage, shifts[stage], names);
            } else {
                fromBackward[stage].push_back(call);
            }
        });
    }
    for (std::size_t stage = pipeline.size(); stage-- > 0;) {
        for (const TensorView& call : fromBackward[stage]) {
            add(call, stage, shifts[stage], names);
        }
    }
    if (!m_firsts.empty()) {
        m_graphs = catalog.graphs().entriesFor(m_firsts.front().place());
    }
}

void Operators::add(const TensorView& call, std::uint64_t stage, std::uint64_t layerShift, NameCache& names) {
    const Execution& op = call.execution();
    const std::span<const TensorRecord> tensors = call.chunk().tensorsOf(op);
    const auto output = std::ranges::find(tensors, Direction::Output, &TensorRecord::io);
    m_namesOriginals |= std::ranges::count(tensors, StringId(), &TensorRecord::original) < std::ssize(tensors);
    std::int64_t elements = -1;
    if (output != tensors.end()) {
        const FormId form = call.chunk().forms[op.firstTensor + static_cast<std::size_t>(output - tensors.begin())];
        elements = m_catalog.pools().forms[form].count().value_or(-1);
    }
    OperatorTraits traits{.name = names.ofCall(op.name, layerShift),
                          .scope = names.ofScope(op.scope, layerShift),
                          .type = names.ofType(op.type),
                          .elements = elements,
                          .graph = op.graph.value_or(0)};
    // Each stage counts the calls of a function from 0.
    if (op.kind == CallKind::Api) {
        traits.name.number += stage << 32;
    }
    m_firsts.push_back(call);
    m_traits.push_back(traits);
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
