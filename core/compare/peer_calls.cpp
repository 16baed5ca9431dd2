#include "core/compare/peer_calls.h"

#include <map>

namespace dumpscope {
namespace {

/// The tensor of another call that is to it what `tensor` is to its own.
std::optional<TensorView> samePortOf(const TensorView& call, const Catalog& catalog, const TensorView& tensor) {
    const std::size_t index = tensor.indexInExecution();
    if (index >= call.execution().tensorCount) {
        return std::nullopt;
    }
    const TensorView other = catalog[TensorId(call.id().index() + index)];
    return other.io() == tensor.io() && other.argument() == tensor.argument() ? std::optional(other) : std::nullopt;
}

} // namespace

PeerCalls::PeerCalls(const Operators& operators, const Pipeline& pipeline)
    : m_operators(operators), m_peers(operators.size()) {
    for (std::uint32_t position = 0; position < operators.size(); ++position) {
        m_positions.emplace(operators.first(position).executionAddress(), position);
        m_peers[position].push_back(operators.first(position));
    }
    for (const Stage& stage : pipeline) {
        addPeers(stage);
    }
}

std::uint32_t PeerCalls::positionOf(TensorId tensor) const {
    return m_positions.at(m_operators.catalog()[tensor].executionAddress());
}

PeerCalls::Tensors PeerCalls::tensorsOf(std::span<const std::uint32_t> calls, TensorId tensor) const {
    const TensorView port = m_operators.catalog()[tensor];
    std::map<std::optional<std::int64_t>, std::vector<TensorView>> ofRank;
    for (const std::uint32_t position : calls) {
        for (const TensorView& call : m_peers[position]) {
            if (const std::optional<TensorView> found = samePortOf(call, m_operators.catalog(), port)) {
                ofRank[call.place().rank].push_back(*found);
            }
        }
    }
    Tensors all;
    for (auto& [rank, tensors] : ofRank) {
        if (tensors.size() == calls.size()) {
            all.push_back(std::move(tensors));
        }
    }
    return all;
}

void PeerCalls::addPeers(const Stage& stage) {
    if (stage.size() == 1) {
        return;
    }
    NameCache names(m_operators.catalog().pools().strings, {});
    const Operators first(m_operators.catalog(), {{stage.front()}}, names);
    for (const ChunkRange place : std::span(stage).subspan(1)) {
        const Operators peer(m_operators.catalog(), {{place}}, names);
        OperatorMatches matches(first.size(), peer.size());
        matchOperators(first.traits(), peer.traits(), false, matches);
        for (std::uint32_t position = 0; position < first.size(); ++position) {
            if (const std::uint32_t partner = matches.ofSubject[position]; OperatorMatches::isPartner(partner)) {
                m_peers[positionOf(first.first(position).id())].push_back(peer.first(partner));
            }
        }
    }
}

} // namespace dumpscope
