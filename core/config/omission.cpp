#include "core/config/omission.h"

namespace dumpscope {
namespace {

struct Texts {
    std::string_view key;
    Message reason;
};

Texts textsOf(Omission cause) {
    switch (cause) {
    case Omission::None:
        return {"present", Message("it is in the dump")};
    case Omission::NoTask:
        return {"no_task", Message("it launches no task on the device, so it has no file of its own")};
    case Omission::Off:
        return {"off", Message("the configuration dumps no model")};
    case Omission::ModelNotListed:
        return {"model_not_listed", Message("the configuration does not list its model")};
    case Omission::NotListed:
        return {"not_listed", Message("the configuration does not list it")};
    case Omission::UncheckedPattern:
        return {"unchecked_pattern", Message("only a pattern that was not evaluated could list it")};
    case Omission::NotMarked:
        return {"not_marked", Message("it is not marked with set_dump")};
    case Omission::Excluded:
        return {"excluded", Message("it is on a blacklist")};
    case Omission::OtherLevel:
        return {"other_level", Message("the configuration's level records another kind of call")};
    case Omission::OtherPass:
        return {"other_pass", Message("data_mode leaves out its pass")};
    case Omission::LowRisk:
        return {"low_risk", Message("it is left out unless risk_level is ALL")};
    case Omission::OtherStep:
        return {"other_step", Message("the configuration does not choose this step")};
    case Omission::OtherRank:
        return {"other_rank", Message("the configuration does not choose this rank")};
    case Omission::NoFault:
        return {"no_fault", Message("this mode dumps only the operators that go wrong")};
    case Omission::NothingToWrite:
        return {"nothing_to_write", Message("it has no tensor of the chosen direction that is not empty")};
    case Omission::Fused:
        return {"fused", Message("the compiler fused it into another operator")};
    case Omission::NoDump:
        return {"no_dump", Message("the configuration chooses it, and there is no dump to look in")};
    case Omission::View:
        return {"view", Message("it only renames its input, which usually takes no task on the device")};
    case Omission::GraphInput:
        return {"graph_input",
                Message("it is an input or a weight, which not every producer saves; see the inputs of its consumers")};
    case Omission::Subgraph:
        return {"subgraph", Message("it is in a subgraph, such as a branch, that may not have run")};
    case Omission::ModelIdle:
        return {"model_idle", Message("nothing of its graph was dumped here, so that graph probably did not run")};
    case Omission::Unknown:
        return {"unknown", Message("no operator of this name is known")};
    case Omission::NoSuchPlace:
        return {
            "no_such_place",
            Message("the dump has nothing of this step and rank: the job did not get there, or has no step counter")};
    case Omission::Stopped:
        return {"stopped", Message("the dump ends before it, so the job stopped or the disk filled")};
    case Omission::Unreadable:
        return {"unreadable", Message("its file is there, but cannot be read")};
    case Omission::Unexplained:
        return {"unexplained",
                Message("the configuration chooses it; the dump may be from another configuration or another graph")};
    }
    return {};
}

} // namespace

std::string_view keyOf(Omission cause) {
    return textsOf(cause).key;
}

Message reasonOf(Omission cause) {
    return textsOf(cause).reason;
}

} // namespace dumpscope
