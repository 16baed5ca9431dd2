#include "core/report/diagnosis_text.h"
#include "core/report/watch_text.h"

namespace dumpscope {

// TRANSITIONAL: the whole file.
std::string Incident::title() const {
    return titleOf(*this);
}
std::vector<std::string> Incident::lines() const {
    return linesOf(*this);
}
std::string Diagnosis::headline() const {
    return headlineOf(*this);
}
std::string CheckResult::headline() const {
    return headlineOf(*this);
}
std::string CheckResult::evidenceOf(const Outcome& hit) const {
    return dumpscope::evidenceOf(*this, hit);
}
std::string CheckResult::noteOn(const Outcome& hit) const {
    return dumpscope::noteOn(*this, hit);
}
std::string CheckResult::reasonOf(const Outcome& outcome) const {
    return uncheckedReasonOf(*this, outcome);
}
std::string_view CheckResult::roleOf(const Outcome& hit) const {
    return traceRoleOf(hit) ? roleName(*traceRoleOf(hit)) : "";
}
std::vector<std::string> findIdleParts(const Catalog& catalog, const Selector& selector, const Categories& categories) {
    std::vector<std::string> texts;
    for (const IdlePart& part : findIdleSelectorParts(catalog, selector, categories)) {
        texts.push_back(idlePartText(part, selector));
    }
    return texts;
}

} // namespace dumpscope
