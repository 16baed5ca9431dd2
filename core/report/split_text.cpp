#include "core/report/split_text.h"

#include "core/base/language.h"
#include "core/report/coverage_text.h"

namespace dumpscope {

std::string standInText(const TensorPair& pair) {
    if (pair.standIns == nullptr) {
        return {};
    }
    const NumberSet& ranks = pair.standIns->ranks;
    switch (pair.standIns->kind) {
    case StandIns::Kind::Part:
        return translated("against the same part of the reference");
    case StandIns::Kind::Joined:
        return ranks.size() > 1 ? translated("joined over {}", ranksText(ranks))
                                : translated("joined with the calls that the reference fuses");
    case StandIns::Kind::Summed:
        return ranks.size() > 1 ? translated("summed over {}", ranksText(ranks)) : translated("compared as a sum");
    }
    return {};
}

std::string joinedTensorText(const TensorPair& pair) {
    if (pair.standIns == nullptr || pair.standIns->kind == StandIns::Kind::Part) {
        return {};
    }
    const NumberSet& ranks = pair.standIns->ranks;
    return ranks.size() > 1
               ? translated("That is the error of {} together.", ranksText(ranks))
               : translated("That is its error together with the other parts or terms of the reference's tensor.");
}

} // namespace dumpscope
