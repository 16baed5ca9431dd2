#include "core/config/review.h"

namespace dumpscope {

Result<ConfigReview> reviewConfig(DumpConfig config, std::shared_ptr<const Inventory> inventory, ReviewDepth depth,
                                  const TensorFilter& question, const Job& job) {
    ConfigReview review{std::move(config), std::move(inventory)};
    const Inventory& known = *review.inventory;
    ASSIGN_OR_RETURN(review.check, checkConfig(review.config, known, job));
    if (depth != ReviewDepth::Check && known.size() > 0) {
        ASSIGN_OR_RETURN(review.forecast, forecastOf(review.config, known, job));
    }
    if (depth == ReviewDepth::Absences && review.forecast && (!known.places().empty() || !question.nodes.empty())) {
        ASSIGN_OR_RETURN(review.absences, absencesOf(review.config, known, *review.forecast, question, job));
    }
    return review;
}

} // namespace dumpscope
