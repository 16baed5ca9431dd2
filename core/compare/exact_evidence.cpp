#include "core/compare/exact_evidence.h"

#include "core/flow/flow.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dumpscope {
namespace {

/// A number that went through single precision has lost this much.
constexpr double kNoiseOfNumbers = 1e-6;

/// A quick test, as nearly all calls have equal arguments.
bool haveEqualAttributes(const Comparison& comparison, const TensorView& a, const TensorView& b) {
    const StringPool& ours = comparison.subject.pools().strings;
    const StringPool& theirs = comparison.reference.pools().strings;
    return std::ranges::equal(a.chunk().attributesOf(a.execution()), b.chunk().attributesOf(b.execution()),
                              [&](const AttributeRecord& x, const AttributeRecord& y) {
                                  return ours[x.name] == theirs[y.name] && ours[x.value] == theirs[y.value];
                              });
}

bool isIncidental(const Argument& argument) {
    constexpr auto kWords =
        std::to_array<std::string_view>({"seed", "offset", "device", "dtype", "generator", "inplace", "async_op"});
    if (argument.name == "group" || std::ranges::any_of(kWords, [&](std::string_view word) {
            return argument.name.find(word) != std::string::npos;
        })) {
        return true;
    }
    const auto* text = std::get_if<std::string>(&argument.value.value);
    const bool isTypeOrDevice = text != nullptr && (argument.name.empty() || parseElementType(*text));
    return isTypeOrDevice || std::holds_alternative<std::monostate>(argument.value.value);
}

bool isReal(const ArgumentValue& value) {
    return std::holds_alternative<double>(value.value);
}

bool areAlike(const ArgumentValue& ours, const ArgumentValue& theirs, double noise) {
    if (!isReal(ours) && !isReal(theirs)) {
        return ours == theirs;
    }
    const double a = ours.real().value_or(NAN);
    const double b = theirs.real().value_or(NAN);
    const bool areMasks =
        a * b > 0 && std::min(std::abs(a), std::abs(b)) >= -kMaskLevel && (a < 0 || !std::isfinite(a * b));
    return areMasks || !(std::abs(a - b) > std::max(noise, kNoiseOfNumbers) * std::min(std::abs(a), std::abs(b)));
}

} // namespace

std::optional<ArgumentDifference> findArgumentDifference(const Comparison& comparison, const TensorPair& pair,
                                                         double noise) {
    const TensorView a = comparison.subject[pair.subject];
    const TensorView b = comparison.reference[pair.reference];
    if (a.opType() != b.opType() || haveEqualAttributes(comparison, a, b)) {
        return std::nullopt;
    }
    // A bound or a fill value is often the limit of a type, and matters only if an element takes it.
    const bool computes = a.meaning().effect != Effect::Selects && a.meaning().effect != Effect::Fills;
    const std::vector<Argument> theirs = b.arguments();
    std::optional<ArgumentDifference> first;
    for (const Argument& ours : a.arguments()) {
        const auto other = std::ranges::find_if(theirs, [&](const Argument& argument) {
            return argument.name == ours.name && (!ours.name.empty() || argument.position == ours.position);
        });
        if (other == theirs.end() || isIncidental(ours) || isIncidental(*other) ||
            areAlike(ours.value, other->value, noise)) {
            continue;
        }
        const bool isNumber = isReal(ours.value) || isReal(other->value);
        ArgumentDifference difference{ours.name, ours.position.value_or(0), ours.value, other->value,
                                      isNumber && computes && pair.how != MatchedBy::Type};
        if (difference.isDecisive) {
            return difference;
        }
        if (!first && (isNumber || !comparison.isSplitDifferently)) {
            first = std::move(difference);
        }
    }
    return first;
}

bool isTransposed(const Comparison& comparison, const TensorPair& pair) {
    const TensorView a = comparison.subject[pair.subject];
    const TensorView b = comparison.reference[pair.reference];
    const std::optional<Shape>& ours = a.form().shape();
    const std::optional<Shape>& theirs = b.form().shape();
    // A graph compiler transposes a kernel's operands as it likes.
    if (pair.standIns != nullptr || a.callKind() == CallKind::Kernel || a.opType() != b.opType() || !ours || !theirs) {
        return false;
    }
    return ours->size() == 2 && ours != theirs && *theirs == Shape{ours->back(), ours->front()};
}

std::optional<TensorId> findLoneProducer(const Catalog& catalog, std::span<const TensorId> unmatched, TensorId input) {
    const TensorView consumed = catalog[input];
    const std::optional<std::uint64_t> content = contentOf(consumed);
    for (auto at = std::ranges::lower_bound(unmatched, input); content && at != unmatched.begin();) {
        const TensorView earlier = catalog[*--at];
        if (earlier.place() != consumed.place()) {
            break;
        }
        if (earlier.io() == Direction::Output && contentOf(earlier) == content) {
            return earlier.id();
        }
    }
    return std::nullopt;
}

} // namespace dumpscope
