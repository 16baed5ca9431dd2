#include "core/config/dialects.h"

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
        advice.push_back(fmt::format("CANN cannot choose ranks: give this only to the {} on device {}.",
                                     order.ranks.size() == 1 ? "process" : "processes", order.ranks.text(", ")));
    }
    if (order.mode >= DumpMode::Overflow && !order.steps.empty()) {
        advice.emplace_back("This mode watches every step.");
    }
}

} // namespace dumpscope::config
