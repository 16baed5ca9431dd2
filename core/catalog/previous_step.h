#pragma once

#include "core/catalog/catalog.h"

namespace dumpscope {

/// The step before a tensor's, and the same tensor in it.
struct Previous {
    /// Absent in the first step.
    std::optional<std::int64_t> step;
    /// The step is from the graph's history. Otherwise it is the previous one that was dumped.
    bool fromHistory = false;
    /// Absent if it was not dumped in that step.
    std::optional<TensorId> tensor;
};

/// The one rule for "the previous step". Safe for any number of threads.
class PreviousSteps {
public:
    explicit PreviousSteps(const Catalog& catalog);

    Previous of(const TensorView& tensor) const;

    /// Whether no earlier step of the tensor's graph was dumped.
    bool isInFirstDumpedStep(const TensorView& tensor) const { return stepOf(tensor).isFirstDumped; }

private:
    struct Step {
        std::optional<std::uint32_t> graph;
        std::optional<std::int64_t> previous;
        bool fromHistory = false;
        bool isFirstDumped = true;
    };

    const Step& stepOf(const TensorView& tensor) const;
    void link(const Catalog& catalog, const std::map<Place, std::vector<std::size_t>>& chunksByPlace,
              const Place& place);

    /// For each chunk's place, the graphs in it.
    std::unordered_map<const Place*, std::vector<Step>> m_steps;
    std::vector<std::uint32_t> m_previous;
};

} // namespace dumpscope
