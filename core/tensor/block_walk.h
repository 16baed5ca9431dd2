#pragma once

#include "core/base/job.h"
#include "core/base/pool.h"
#include "core/tensor/block_reader.h"

namespace dumpscope {

/// The calling thread's own readers, which saves allocating their memory for each tensor. Their results must not be
/// held across a parallel loop.
BlockReader& threadReader(std::size_t which = 0);

/// The part of work that has no result but success.
struct NoPart {
    void merge(const NoPart& /*other*/) {}
};

/// Computes a `Part` of each region on the pool, with `fill(part, region)`, and merges them in the order of the regions
/// so that the result does not depend on the threads. Only a few hundred parts exist at a time.
template <class Part, class Fill>
Result<Part> mergeOverRegions(const std::vector<Region>& regions, const Part& empty, Fill fill) {
    constexpr std::size_t kAtOnce = 256;
    Part whole = empty;
    if (regions.size() == 1) {
        RETURN_IF_ERROR(fill(whole, regions.front()));
        return whole;
    }
    for (std::size_t first = 0; first < regions.size(); first += kAtOnce) {
        std::vector<Part> parts(std::min(kAtOnce, regions.size() - first), empty);
        std::vector<Result<>> outcomes(parts.size());
        parallelFor(parts.size(), [&](std::size_t i) { outcomes[i] = fill(parts[i], regions[first + i]); });
        for (std::size_t i = 0; i < parts.size(); ++i) {
            RETURN_IF_ERROR(outcomes[i]);
            whole.merge(parts[i]);
        }
    }
    return whole;
}

/// Calls `add(part, block)` for each block of the unordered layout of a tensor, and merges the parts.
template <class Part, class Add>
Result<Part> mergeOverBlocks(const TensorForm& form, const Part& empty, const std::stop_token& stop, Add add) {
    const Layout& layout = form.unorderedLayout();
    const std::vector<Region> shares =
        layout.splitByStorage(wholeRegion(layout.shape()), elementsIn(kShareBytes, form));
    return mergeOverRegions(shares, empty, [&](Part& part, const Region& share) -> Result<> {
        for (const Region& block : layout.splitByStorage(share, elementsIn(kBlockBytes, form))) {
            if (stop.stop_requested()) {
                return cancelled();
            }
            RETURN_IF_ERROR(add(part, block));
        }
        return {};
    });
}

} // namespace dumpscope
