#include "core/config/request.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/inventory.h"
#include "core/diagnose/diagnosis.h"

#include <fmt/core.h>

namespace dumpscope {

ConfigRequest requestFor(const TensorView& tensor) {
    // A dump of kernel arguments has the kernel's name at best. The fuller kind of exception dump names the operator.
    if (tensor.execution().isException && tensor.opType().empty()) {
        return {.mode = DumpMode::Exception};
    }
    if (isNameless(tensor)) {
        return {.mode = DumpMode::Overflow};
    }
    return {.operators = {tensor.op()},
            .steps = NumberSet::only(tensor.place().step),
            .ranks = NumberSet::only(tensor.place().rank)};
}

Result<ConfigRequest> requestFor(const Diagnosis& diagnosis, std::size_t finding) {
    const std::size_t count = diagnosis.findings.size() + diagnosis.incidents.size();
    if (finding >= count) {
        return fail(Message::plural("there is no finding {1}: the dump has {0} finding",
                                    "there is no finding {1}: the dump has {0} findings", count, finding + 1));
    }
    if (finding >= diagnosis.findings.size()) {
        const std::optional<TensorId> tensor = diagnosis.incidents[finding - diagnosis.findings.size()].tensor;
        return tensor ? requestFor(diagnosis.catalog[*tensor])
                      : ConfigRequest{.kind = ConfigKind::Acl, .mode = DumpMode::Exception};
    }
    const Finding& found = diagnosis.findings[finding];
    ConfigRequest request = requestFor(diagnosis.catalog[found.tensor]);
    if (found.mechanism == Mechanism::Received || found.mechanism == Mechanism::CollectiveOverflow) {
        request.ranks = {};
    }
    // A bad value with no recorded producer was made further up, or in the step before. Without a graph there is no
    // telling where, so the next dump must look everywhere, which only statistics can afford.
    if (found.mechanism == Mechanism::Arrived) {
        request.producers = 3;
        if (diagnosis.catalog.graphs().entries().empty()) {
            request.operators.clear();
            request.mode = DumpMode::Statistics;
        }
        if (const std::optional<std::int64_t> step = request.steps.first(); step > 0) {
            request.steps.add(*step - 1);
        }
    }
    return request;
}

} // namespace dumpscope
