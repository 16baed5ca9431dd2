#include "core/explore/elements.h"

#include "core/source/value_source.h"

#include <cmath>

namespace dumpscope {
namespace {

Result<ElementQuery> queryFor(const TensorView& tensor, SearchTarget target, const Job& job) {
    ASSIGN_OR_RETURN(const TensorView scanned, scanTensor(tensor, job));
    ElementQuery query{.target = target};
    if (const Summary* summary = scanned.statistics().computed()) {
        query.summary = *summary;
    }
    return query;
}

} // namespace

Health healthOf(double value, ElementType limits) {
    if (std::isnan(value)) {
        return Health::NaN;
    }
    if (std::isinf(value)) {
        return value > 0 ? Health::PosInf : Health::NegInf;
    }
    return traits(limits).isFloating() && std::abs(value) == traits(limits).largest ? Health::Saturated : Health::Clean;
}

SearchTarget searchTargetFor(Health bad) {
    switch (bad) {
    case Health::NaN:
        return SearchTarget::NaN;
    case Health::PosInf:
        return SearchTarget::PosInf;
    case Health::NegInf:
        return SearchTarget::NegInf;
    default:
        return SearchTarget::Saturated;
    }
}

Result<Number> readNumber(const TensorView& tensor, std::int64_t position) {
    ASSIGN_OR_RETURN(const ElementArray element, valuesOf(tensor).elements(tensor, {position, position + 1}));
    return numberAt(element.view(), 0);
}

Result<std::optional<std::int64_t>> findElement(const TensorView& tensor, SearchTarget target,
                                                std::optional<std::int64_t> from, SearchDirection direction,
                                                const Job& job) {
    ASSIGN_OR_RETURN(const ElementQuery query, queryFor(tensor, target, job));
    return valuesOf(tensor).search(tensor, query, from, direction, job);
}

Result<std::optional<std::int64_t>> findOutside(const TensorView& tensor, ValueRange allowed, const Job& job) {
    ASSIGN_OR_RETURN(ElementQuery query, queryFor(tensor, SearchTarget::OutOfRange, job));
    query.allowed = allowed;
    return valuesOf(tensor).search(tensor, query, std::nullopt, SearchDirection::Forward, job);
}

Result<ElementPattern> findPattern(const TensorView& tensor, SearchTarget target, const Job& job) {
    ASSIGN_OR_RETURN(const ElementQuery query, queryFor(tensor, target, job));
    return valuesOf(tensor).pattern(tensor, query, job);
}

} // namespace dumpscope
