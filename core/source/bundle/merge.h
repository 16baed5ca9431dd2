#pragma once

#include "core/catalog/chunk.h"
#include "core/source/bundle/container.h"

// Works out how several bundles make up one or more runs.
namespace dumpscope::bundle {

/// A bundle, and where its records go in the whole.
struct Member {
    std::shared_ptr<const Container> container;
    /// One for each of its own runs.
    std::vector<std::string> runs;
    /// Added to its ranks: CANN numbers the devices of every host from 0.
    std::int64_t rankOffset = 0;

    std::optional<std::int64_t> rankOf(std::optional<std::int64_t> rank) const;
    Place placeOf(const pb::StoredUnit& unit) const;
};

struct Merge {
    std::vector<Member> members;
    /// Shards that are missing or repeated.
    std::vector<Error> problems;
};

Merge mergeBundles(const std::vector<std::shared_ptr<const Container>>& containers);

} // namespace dumpscope::bundle
