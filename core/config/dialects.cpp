#include "core/config/dialects.h"

#include "core/base/language.h"

#include <fmt/core.h>

#include <set>

namespace dumpscope::config {

std::vector<std::string> Order::operators() const {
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

void addCannAdvice(const Order& order, std::vector<std::string>& advice) {

    if (!order.ranks.empty()) {
        advice.push_back(order.ranks.size() == 1
                             ? translated("CANN cannot choose ranks: give this only to the process on device {}.",
                                          order.ranks.text())
                             : translated("CANN cannot choose ranks: give this only to the processes on device {}.",
                                          order.ranks.text(", ")));
    }
    if (order.mode >= DumpMode::Overflow && !order.steps.empty()) {
        advice.emplace_back(translated("This mode watches every step."));
    }
}

} // namespace dumpscope::config
