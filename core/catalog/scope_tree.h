#pragma once

#include "core/catalog/query.h"

namespace dumpscope {

/// The scopes in the names of some tensors' operators, in order of first execution.
struct ScopeTree {
    struct Node {
        std::string name;
        /// A pattern that selects all in it.
        std::string pattern;
        std::uint32_t parent = 0;
        /// Its position among its parent's children.
        std::uint32_t row = 0;
        std::vector<std::uint32_t> children;
        /// These include the scopes below it.
        std::uint64_t tensors = 0;
        std::uint64_t bad = 0;
        Health worst = Health::Unknown;
    };

    /// The first is the root, which has no name. Parents come before their children.
    std::vector<Node> nodes{1};
};

/// The bad values of `expected`, which is sorted, are not counted.
ScopeTree buildScopeTree(const Catalog& catalog, std::span<const TensorId> tensors,
                         std::span<const TensorId> expected = {});

} // namespace dumpscope
