#pragma once

// TRANSITIONAL: use `findPattern` and core/report/element_text.h.
#include "core/explore/elements.h"
#include "core/report/element_text.h"

namespace dumpscope {

struct Pattern {
    std::int64_t count() const { return data.count; }
    std::int64_t first() const { return data.first; }
    bool isWholeRows() const { return data.isWholeRows; }
    std::string text() const { return patternText(data); }

    ElementPattern data;
};

inline Result<Pattern> patternOf(const TensorView& tensor, SearchTarget target, const Job& job) {
    ASSIGN_OR_RETURN(const ElementPattern pattern, findPattern(tensor, target, job));
    return Pattern{pattern};
}

} // namespace dumpscope
