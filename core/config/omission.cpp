#include "core/config/omission.h"

#include "core/base/language.h"

#include <array>

namespace dumpscope {

OmissionTexts textsOf(Omission cause) {
    static constexpr auto kTexts = std::to_array<OmissionTexts>({
        {"present", translatable("it is in the dump")},
        {"no_task", translatable("it launches no task on the device, so it has no file of its own")},
        {"off", translatable("the configuration dumps no model")},
        {"model_not_listed", translatable("the configuration does not list its model")},
        {"not_listed", translatable("the configuration does not list it")},
        {"not_marked", translatable("it is not marked with set_dump")},
        {"excluded", translatable("it is on a blacklist")},
        {"other_level", translatable("the configuration's level records another kind of call")},
        {"other_pass", translatable("data_mode leaves out its pass")},
        {"low_risk", translatable("it is left out unless risk_level is ALL")},
        {"other_step", translatable("the configuration does not choose this step")},
        {"other_rank", translatable("the configuration does not choose this rank")},
        {"no_fault", translatable("this mode dumps only the operators that go wrong")},
        {"nothing_to_write", translatable("it has no tensor of the chosen direction that is not empty")},
        {"fused", translatable("the compiler fused it into another operator")},
        {"no_dump", translatable("the configuration chooses it, and there is no dump to look in")},
        {"view", translatable("it only renames its input, which usually takes no task on the device")},
        {"graph_input",
         translatable("it is an input or a weight, which not every producer saves; see the inputs of its consumers")},
        {"subgraph", translatable("it is in a subgraph, such as a branch, that may not have run")},
        {"model_idle", translatable("nothing of its graph was dumped here, so that graph probably did not run")},
        {"unknown", translatable("no operator of this name is known")},
        {"no_such_place",
         translatable("the dump has nothing of this step and rank: the job did not get there, or has no step counter")},
        {"stopped", translatable("the dump ends before it, so the job stopped or the disk filled")},
        {"unreadable", translatable("its file is there, but cannot be read")},
        {"unexplained",
         translatable("the configuration chooses it; the dump may be from another configuration or another graph")},
    });
    static_assert(kTexts.size() == static_cast<std::size_t>(Omission::Unexplained) + 1);
    const auto& [key, sentence] = kTexts[static_cast<std::size_t>(cause)];
    return {key, translated(sentence)};
}

} // namespace dumpscope
