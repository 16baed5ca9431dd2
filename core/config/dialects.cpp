#include "core/config/dialects.h"

#include "core/base/language.h"

#include <fmt/core.h>

#include <set>

namespace dumpscope::config {

std::vector<std::string> DumpPlan::operators() const {
    std::vector<std::string> all;
    std::set<std::string_view> seen;
    for (const Model& model : models) {
        for (const std::string& name : model.operators) {
            if (seen.insert(name).second) {
                all.push_back(name);
            }
        }
    }
    return all;
}

Dialect dialectOf(ConfigKind kind) {
    switch (kind) {
    case ConfigKind::Acl:
        return {readAclJson, writeAclJson};
    case ConfigKind::GeOptions:
        return {readGeOptions, writeGeOptions};
    case ConfigKind::MindSpore:
        return {readMindSporeJson, writeMindSporeJson};
    case ConfigKind::Msprobe:
        break;
    }
    return {readMsprobeJson, writeMsprobeJson};
}

void addCannAdvice(const DumpPlan& plan, std::vector<Message>& advice) {

    if (!plan.ranks.empty()) {
        advice.push_back(
            Message::plural("CANN cannot choose ranks: give this only to the process on {0} device ({1}).",
                            "CANN cannot choose ranks: give this only to the processes on {0} devices ({1}).",
                            plan.ranks.size(), plan.ranks.text(", ")));
    }
    if (waitsForFault(plan.mode) && !plan.steps.empty()) {
        advice.push_back(Message("This mode watches every step."));
    }
}

} // namespace dumpscope::config
