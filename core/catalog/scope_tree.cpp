#include "core/catalog/scope_tree.h"

#include <utility>

namespace dumpscope {
namespace {

constexpr std::size_t kMaxDepth = 64;

class TreeBuilder {
public:
    std::uint32_t nodeOf(const TensorView& tensor) {
        const Execution& op = tensor.execution();
        const auto [known, isNew] = m_byOperator.try_emplace(std::uint64_t{op.scope.index()} << 32 | op.name.index());
        if (isNew) {
            known->second = op.isException && tensor.opType().empty() ? 0
                            : tensor.scope().empty()                  ? nodeOfName(tensor.op())
                                                     : nodeOfPath(tensor.scope(), tensor.scope().size(), "/");
        }
        return known->second;
    }

    ScopeTree tree;

private:
    std::uint32_t nodeOfName(std::string_view name) {
        if (const std::size_t slash = name.rfind('/'); slash != std::string_view::npos) {
            return nodeOfPath(name, slash, "/");
        }
        // MindSpore's kernels, spelled for a file. Scopes have underscores of their own, but each ends in "-Class".
        if (const std::size_t kernel = name.rfind("-op"); kernel != std::string_view::npos) {
            return nodeOfSpelled(name.substr(0, name.rfind('_', kernel) + 1));
        }
        const std::size_t dot = name.rfind('.');
        return dot == std::string_view::npos ? 0
                                             : nodeOfPath(name, std::min(dot, name.find('.', name.find('.') + 1)), ".");
    }

    std::uint32_t nodeOfPath(std::string_view text, std::size_t end, std::string_view separator) {
        std::uint32_t node = 0;
        std::size_t start = 0;
        for (std::size_t depth = 0; start < end && depth < kMaxDepth; ++depth) {
            const std::size_t stop = std::min(text.find(separator, start), end);
            node = child(node, text.substr(start, stop - start), text.substr(0, stop));
            start = stop + 1;
        }
        return node;
    }

    std::uint32_t nodeOfSpelled(std::string_view scopes) {
        std::uint32_t node = 0;
        std::size_t start = 0;
        for (std::size_t stop = scopes.find('_'), depth = 0; stop != std::string_view::npos && depth < kMaxDepth;
             stop = scopes.find('_', stop + 1)) {
            const std::string_view part = scopes.substr(start, stop - start);
            if (part.find('-') != std::string_view::npos || part == "Default" || part == "Gradients" ||
                stop + 1 == scopes.size()) {
                node = child(node, part, scopes.substr(0, stop));
                start = stop + 1;
                ++depth;
            }
        }
        return node;
    }

    std::uint32_t child(std::uint32_t parent, std::string_view name, std::string_view pattern) {
        const auto [known, isNew] = m_byPattern.try_emplace(pattern, static_cast<std::uint32_t>(tree.nodes.size()));
        if (isNew) {
            const auto row = static_cast<std::uint32_t>(tree.nodes[parent].children.size());
            tree.nodes[parent].children.push_back(known->second);
            tree.nodes.push_back({std::string(name), std::string(pattern), parent, row});
        }
        return known->second;
    }

    std::unordered_map<std::uint64_t, std::uint32_t> m_byOperator;
    std::unordered_map<std::string_view, std::uint32_t> m_byPattern;
};

} // namespace

ScopeTree buildScopeTree(const Catalog& catalog, std::span<const TensorId> tensors,
                         std::span<const TensorId> expected) {
    TreeBuilder builder;
    std::vector<ScopeTree::Node>& nodes = builder.tree.nodes;
    const Execution* last = nullptr;
    std::uint32_t index = 0;
    for (const TensorId id : tensors) {
        const TensorView tensor = catalog[id];
        if (std::exchange(last, &tensor.execution()) != &tensor.execution()) {
            index = builder.nodeOf(tensor);
        }
        const Health health = healthOf(tensor, expected);
        ++nodes[index].tensors;
        nodes[index].bad += isBad(health) ? 1 : 0;
        nodes[index].worst = std::max(nodes[index].worst, health);
    }
    for (std::size_t i = nodes.size(); i-- > 1;) {
        ScopeTree::Node& parent = nodes[nodes[i].parent];
        parent.tensors += nodes[i].tensors;
        parent.bad += nodes[i].bad;
        parent.worst = std::max(parent.worst, nodes[i].worst);
    }
    return std::move(builder.tree);
}

} // namespace dumpscope
