#include "core/config/omission.h"

#include <array>

namespace dumpscope {

const OmissionTexts& textsOf(Omission cause) {
    static constexpr auto kTexts = std::to_array<OmissionTexts>({
        {"present", "it is in the dump"},
        {"no_task", "it launches no task on the device, so it has no file of its own"},
        {"off", "the configuration dumps no model"},
        {"model_not_listed", "the configuration does not list its model"},
        {"not_listed", "the configuration does not list it"},
        {"not_marked", "it is not marked with set_dump"},
        {"excluded", "it is on a blacklist"},
        {"other_level", "the configuration's level records another kind of call"},
        {"other_pass", "data_mode leaves out its pass"},
        {"low_risk", "it is left out unless risk_level is ALL"},
        {"other_step", "the configuration does not choose this step"},
        {"other_rank", "the configuration does not choose this rank"},
        {"no_fault", "this mode dumps only the operators that go wrong"},
        {"nothing_to_write", "it has no tensor of the chosen direction that is not empty"},
        {"fused", "the compiler fused it into another operator"},
        {"no_dump", "the configuration chooses it, and there is no dump to look in"},
        {"view", "it only renames its input, which usually takes no task on the device"},
        {"graph_input", "it is an input or a weight, which not every producer saves; see the inputs of its consumers"},
        {"subgraph", "it is in a subgraph, such as a branch, that may not have run"},
        {"model_idle", "nothing of its graph was dumped here, so that graph probably did not run"},
        {"unknown", "no operator of this name is known"},
        {"no_such_place",
         "the dump has nothing of this step and rank: the job did not get there, or has no step counter"},
        {"stopped", "the dump ends before it, so the job stopped or the disk filled"},
        {"unreadable", "its file is there, but cannot be read"},
        {"unexplained", "the configuration chooses it; the dump may be from another configuration or another graph"},
    });
    static_assert(kTexts.size() == static_cast<std::size_t>(Omission::Unexplained) + 1);
    return kTexts[static_cast<std::size_t>(cause)];
}

} // namespace dumpscope
