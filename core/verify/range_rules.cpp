#include "core/verify/range_rules.h"

#include "core/ops/variants.h"

#include <algorithm>
#include <array>
#include <numbers>

// A canonical operator has many forms. Each rule refuses those with an input or an argument that it does not model.

namespace dumpscope {
namespace {

using Possible = Checkable<StatisticBounds>;

/// What a fast approximation of a function between -1 and 1 may be off by.
constexpr double kApproximation = 1e-3;

bool hasTypeOfResult(const RangeCall& call, const TensorView& tensor) {
    return tensor.form().originalType() == call.outputs().front().form().originalType();
}

/// Not a call on lists, as of `_foreach_add`.
Checkable<> requireElementwise(const RangeCall& call, std::size_t operands) {
    const auto isOperand = [&](const TensorView& input) {
        return input.operandPosition().value_or(operands) < operands;
    };
    const bool isWhole = !call.isKernel() || call.inputs().size() == operands;
    return requireForm(call.outputs().size() == 1 && call.inputs().size() <= operands && isWhole &&
                       std::ranges::all_of(call.inputs(), isOperand));
}

/// `function` gives all results for an interval of inputs.
template <class Function>
StatisticBounds mapped(const StatisticBounds& x, Function function) {
    StatisticBounds result = StatisticBounds::within(function(x.range()), x.count);
    result.noteElement(function(x.minimum));
    result.noteElement(function(x.maximum));
    return result;
}

Interval throughMonotone(Interval x, double (*function)(double)) {
    return Interval::between(function(x.low), function(x.high));
}

Interval magnitudesOf(Interval x) {
    return {x.smallestMagnitude(), x.largestMagnitude()};
}

Interval sigmoidOf(Interval x) {
    return throughMonotone(x, [](double v) { return 1 / (1 + std::exp(-v)); }).widened(kApproximation);
}

Interval tanhOf(Interval x) {
    return throughMonotone(x, [](double v) { return std::tanh(v); }).widened(kApproximation);
}

Interval siluOf(Interval x) {
    const Interval product = x * sigmoidOf(x);
    return {std::max(product.low, -0.279 + kApproximation * std::min(x.low, 0.0)), product.high};
}

Interval geluOf(Interval x) {
    const auto gate = [](double v) { return std::erfc(-v / std::numbers::sqrt2) / 2; };
    const Interval product = x * throughMonotone(x, gate).widened(kApproximation);
    return {std::max(product.low, -0.171 + kApproximation * std::min(x.low, 0.0)), product.high};
}

Interval reluOf(Interval x) {
    return {std::max(x.low, 0.0), std::max(x.high, 0.0)};
}

Interval expOf(Interval x) {
    return throughMonotone(x, [](double v) { return std::exp(v); });
}

Interval powerOf(Interval x, double exponent) {
    const bool isEven = std::fmod(exponent, 2) == 0;
    const Interval base = isEven ? magnitudesOf(x) : x;
    if (exponent < 0 && base.smallestMagnitude() == 0) {
        return {};
    }
    // A finite result shows that a root had no negative input.
    const double low = exponent == std::trunc(exponent) ? base.low : std::max(base.low, 0.0);
    return Interval::between(std::pow(low, exponent), std::pow(std::max(base.high, low), exponent));
}

template <int Numerator, int Denominator>
Interval fixedPowerOf(Interval x) {
    return powerOf(x, static_cast<double>(Numerator) / Denominator);
}

Interval negationOf(Interval x) {
    return x * -1.0;
}

template <Interval (*Function)(Interval)>
Possible unary(const RangeCall& call) {
    RETURN_IF_ERROR(requireElementwise(call, 1));
    RETURN_IF_ERROR(requireForm(!call.hasArgumentsBeside({"inplace", "approximate"})));
    ASSIGN_OR_RETURN(const StatisticBounds x, call.broadcastOperand(0));
    return mapped(x, Function);
}

Possible power(const RangeCall& call) {
    RETURN_IF_ERROR(requireElementwise(call, 2));
    const std::optional<double> exponent = call.number("exponent");
    RETURN_IF_ERROR(requireForm(exponent && !call.meaning().isReversed));
    ASSIGN_OR_RETURN(const StatisticBounds x, call.broadcastOperand(0));
    // A kernel may round the exponent to the tensor's type.
    const double slip = *exponent == std::trunc(*exponent) ? 0 : call.roundingShare();
    return mapped(x, [&](Interval base) {
        return hull(powerOf(base, *exponent * (1 - slip)), powerOf(base, *exponent * (1 + slip)));
    });
}

template <int Sign>
Possible addition(const RangeCall& call) {
    RETURN_IF_ERROR(requireElementwise(call, 2));
    const std::optional<double> alpha = call.isKernel() ? call.number("alpha").value_or(1) : call.number("alpha");
    RETURN_IF_ERROR(requireForm(alpha && !call.hasArgumentsBeside({"input", "other", "alpha"})));
    ASSIGN_OR_RETURN(const StatisticBounds a, call.broadcastOperand(0));
    ASSIGN_OR_RETURN(const StatisticBounds b, call.broadcastOperand(1));
    return boundsOfSum(a, b.scaled(Sign * *alpha).rounded(*alpha == 1 ? 0 : 2 * call.roundingShare(), 0));
}

StatisticBounds boundsOfProduct(const StatisticBounds& a, const StatisticBounds& b) {
    StatisticBounds product = StatisticBounds::within(a.range() * b.range(), a.count);
    for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
        product.noteElement(one.minimum * other.range());
        product.noteElement(one.maximum * other.range());
        product.norm.low = std::max(product.norm.low, one.norm.low * other.range().smallestMagnitude());
        product.norm.high = std::min(product.norm.high, one.norm.high * other.range().largestMagnitude());
    }
    return product;
}

Possible multiplication(const RangeCall& call) {
    RETURN_IF_ERROR(requireElementwise(call, 2));
    ASSIGN_OR_RETURN(const StatisticBounds a, call.broadcastOperand(0));
    ASSIGN_OR_RETURN(const StatisticBounds b, call.broadcastOperand(1));
    return boundsOfProduct(a, b);
}

Possible division(const RangeCall& call) {
    RETURN_IF_ERROR(requireElementwise(call, 2));
    RETURN_IF_ERROR(requireForm(!call.isKernel() && !call.hasArgumentsBeside({"input", "other"})));
    ASSIGN_OR_RETURN(const StatisticBounds a, call.broadcastOperand(0));
    ASSIGN_OR_RETURN(const StatisticBounds b, call.broadcastOperand(1));
    if (b.range().smallestMagnitude() == 0) {
        return unchecked(UncheckedReason::UndefinedResult);
    }
    return boundsOfProduct(a, mapped(b, fixedPowerOf<-1, 1>));
}

/// Each element of the first input is in the result equally often.
Possible repetition(const RangeCall& call) {
    RETURN_IF_ERROR(requireForm(call.outputs().size() == 1 && !call.inputs().empty()));
    const TensorView& source = call.inputs().front();
    // Of another type, a view gives the same bits as other values.
    const bool keepsValues = hasTypeOfResult(call, source) || call.meaning().effect == Effect::Casts;
    RETURN_IF_ERROR(requireForm(keepsValues));
    ASSIGN_OR_RETURN(const StatisticBounds x, call.input(source));
    RETURN_IF_ERROR(requireShapes(call.resultCount() % x.count == 0));
    return x.repeatedTo(call.resultCount());
}

Possible rearrangement(const RangeCall& call) {
    RETURN_IF_ERROR(requireForm(!call.inputs().empty()));
    RETURN_IF_ERROR(
        requireShapes(call.inputs().front().form().count().value_or(call.resultCount()) == call.resultCount()));
    return repetition(call);
}

Possible concatenation(const RangeCall& call) {
    std::optional<StatisticBounds> all;
    for (const TensorView& input : call.inputs()) {
        const bool isAxis = call.isKernel() && !hasTypeOfResult(call, input);
        if (input.form().count() == 0 || isAxis) {
            continue;
        }
        ASSIGN_OR_RETURN(const StatisticBounds part, call.input(input));
        all = all ? boundsOfJoin(*all, part) : part;
    }
    RETURN_IF_ERROR(requireShapes(all && all->count == call.resultCount()));
    return *all;
}

/// Each element of the result is one of the input that has the result's type, or an average of some.
Possible selection(const RangeCall& call) {
    const auto isSource = [&](const TensorView& input) { return hasTypeOfResult(call, input); };
    RETURN_IF_ERROR(requireForm(call.hasSignature() && std::ranges::count_if(call.inputs(), isSource) == 1));
    ASSIGN_OR_RETURN(const StatisticBounds x, call.input(*std::ranges::find_if(call.inputs(), isSource)));
    return StatisticBounds::within(x.range(), call.resultCount());
}

/// A lookup gives zeros for padding, and may shrink its rows.
Possible lookup(const RangeCall& call) {
    ASSIGN_OR_RETURN(const StatisticBounds chosen, selection(call));
    return StatisticBounds::within(hull(chosen.range(), Interval::of(0)), chosen.count);
}

/// Each element of the result is one of the operands that are no masks.
Possible choice(const RangeCall& call) {
    RETURN_IF_ERROR(requireForm(!call.isKernel() && call.hasSignature() && call.outputs().size() == 1));
    std::optional<Interval> range;
    const auto include = [&range](Interval more) { range = hull(range.value_or(more), more); };
    for (const TensorView& input : call.inputs()) {
        if (input.role() != PortRole::Mask) {
            ASSIGN_OR_RETURN(const StatisticBounds operand, call.input(input));
            include(operand.range());
        }
    }
    for (const Argument& argument : call.arguments()) {
        const bool* flag = std::get_if<bool>(&argument.value.value);
        if (const std::optional<double> value = flag != nullptr ? static_cast<double>(*flag) : argument.value.real()) {
            include(Interval::of(*value));
        }
    }
    RETURN_IF_ERROR(requireForm(range.has_value()));
    return StatisticBounds::within(*range, call.resultCount());
}

Possible summation(const RangeCall& call) {
    RETURN_IF_ERROR(requireForm(!call.isKernel() && call.inputs().size() == 1));
    ASSIGN_OR_RETURN(const StatisticBounds x, call.operand(0));
    RETURN_IF_ERROR(requireShapes(x.count % call.resultCount() == 0));
    const double terms = static_cast<double>(x.count) / static_cast<double>(call.resultCount());
    const StatisticBounds term = x.rounded(call.roundingShare() + terms * 0x1p-27, 0);
    StatisticBounds sum = StatisticBounds::within(term.range() * terms, call.resultCount());
    sum.norm.high = std::min(sum.norm.high, std::sqrt(terms) * term.norm.high);
    sum.mean = term.mean * terms;
    return sum;
}

Possible average(const RangeCall& call) {
    ASSIGN_OR_RETURN(const StatisticBounds sum, summation(call));
    return sum.scaled(static_cast<double>(sum.count) / static_cast<double>(*call.inputs().front().form().count()));
}

Possible softmax(const RangeCall& call) {
    RETURN_IF_ERROR(requireElementwise(call, 1));
    StatisticBounds result = StatisticBounds::within({0, 1}, call.resultCount());
    const Shape& shape = *call.outputs().front().form().shape();
    const auto rank = static_cast<double>(shape.size());
    // A row that is wholly masked may give zeros; any other adds up to 1.
    if (const std::optional<double> axis = call.number("dim");
        axis && *axis >= -rank && *axis < rank && call.operand(0)) {
        const std::int64_t length = shape[static_cast<std::size_t>(*axis < 0 ? *axis + rank : *axis)];
        result.mean = Interval::of(1 / static_cast<double>(length)).stretched(static_cast<double>(length) * 0x1p-27);
    }
    return result;
}

/// `name` is an input that broadcasts to the result, and is added to it if it is there.
Possible withAddend(const RangeCall& call, const StatisticBounds& bounds, std::string_view name) {
    const TensorView* addend = call.tensorNamed(name);
    if (addend == nullptr) {
        return bounds;
    }
    ASSIGN_OR_RETURN(const StatisticBounds added, call.input(*addend));
    return boundsOfSum(bounds.rounded(call.roundingShare(), 0), added.repeatedTo(bounds.count));
}

/// The norm of a product is at most the product of the norms.
Possible matrixProduct(const RangeCall& call) {
    const std::size_t operands = call.tensorNamed("bias") != nullptr ? 3 : 2;
    const auto isFloating = [](const TensorView& input) { return traits(input.form().originalType()).isFloating(); };
    RETURN_IF_ERROR(requireForm(call.inputs().size() == operands && std::ranges::all_of(call.inputs(), isFloating)));
    double norm = 1;
    for (const TensorView& input : call.inputs()) {
        if (&input != call.tensorNamed("bias")) {
            ASSIGN_OR_RETURN(const StatisticBounds factor, call.input(input));
            norm *= factor.norm.high;
        }
    }
    StatisticBounds product = StatisticBounds::within(Interval::upTo(norm), call.resultCount());
    product.norm.high = norm;
    return withAddend(call, product, "bias");
}

/// Each group of elements has a mean square of at most 1 before the weight applies.
Possible normalization(const RangeCall& call) {
    const bool isFunction = call.outputs().front().callKind() == CallKind::Api;
    RETURN_IF_ERROR(requireForm(isFunction && call.hasSignature()));
    RETURN_IF_ERROR(call.broadcastOperand(0));
    double gain = 1;
    const auto isGain = [&](const TensorView& input) {
        return input.role() == PortRole::Weight && &input != call.tensorNamed("bias");
    };
    if (const auto weight = std::ranges::find_if(call.inputs(), isGain); weight != call.inputs().end()) {
        ASSIGN_OR_RETURN(const StatisticBounds bounds, call.input(*weight));
        gain = bounds.range().largestMagnitude();
    }
    const double norm = gain * std::sqrt(static_cast<double>(call.resultCount()));
    StatisticBounds scaled = StatisticBounds::within(Interval::upTo(norm), call.resultCount());
    scaled.norm.high = norm;
    return withAddend(call, scaled, "bias");
}

/// It averages the values, and gives zeros for a row that is wholly masked.
Possible attention(const RangeCall& call) {
    const TensorView* value = call.tensorNamed("value");
    const bool dropsNothing = call.number("keep_prob") == 1 || call.number("dropout_p") == 0;
    RETURN_IF_ERROR(requireForm(!call.isKernel() && value != nullptr && hasTypeOfResult(call, *value) && dropsNothing));
    ASSIGN_OR_RETURN(const StatisticBounds values, call.input(*value));
    return StatisticBounds::within(hull(values.range(), Interval::of(0)).stretched(2 * call.roundingShare()),
                                   call.resultCount());
}

Possible dropout(const RangeCall& call) {
    const std::optional<double> share = call.number("p");
    RETURN_IF_ERROR(requireForm(share && *share < 1));
    ASSIGN_OR_RETURN(const StatisticBounds x, call.broadcastOperand(0));
    const Interval gain{0, (1 + 2 * call.roundingShare()) / (1 - *share)};
    return boundsOfProduct(x, StatisticBounds::within(gain, x.count));
}

struct Rule {
    std::string_view name;
    Possible (*bounds)(const RangeCall&);
};

constexpr auto kRules = std::to_array<Rule>({
    {"add", addition<1>},
    {"subtract", addition<-1>},
    {"multiply", multiplication},
    {"divide", division},
    {"power", power},
    {"square", unary<fixedPowerOf<2, 1>>},
    {"sqrt", unary<fixedPowerOf<1, 2>>},
    {"rsqrt", unary<fixedPowerOf<-1, 2>>},
    {"reciprocal", unary<fixedPowerOf<-1, 1>>},
    {"negate", unary<negationOf>},
    {"abs", unary<magnitudesOf>},
    {"exp", unary<expOf>},
    {"relu", unary<reluOf>},
    {"sigmoid", unary<sigmoidOf>},
    {"tanh", unary<tanhOf>},
    {"silu", unary<siluOf>},
    {"gelu", unary<geluOf>},
    {"cast", rearrangement},
    {"reshape", rearrangement},
    {"flatten", rearrangement},
    {"squeeze", rearrangement},
    {"unsqueeze", rearrangement},
    {"identity", rearrangement},
    {"copy", rearrangement},
    {"transpose", rearrangement},
    {"flip", rearrangement},
    {"roll", rearrangement},
    {"broadcast_to", repetition},
    {"repeat", repetition},
    {"concatenate", concatenation},
    {"stack", concatenation},
    {"slice", selection},
    {"split", selection},
    {"unstack", selection},
    {"max", selection},
    {"min", selection},
    {"top_k", selection},
    {"sort", selection},
    {"max_pool", selection},
    {"adaptive_average_pool", selection},
    {"gather", lookup},
    {"gather_elements", lookup},
    {"embedding", lookup},
    {"where", choice},
    {"masked_fill", choice},
    {"clamp", choice},
    {"hardtanh", choice},
    {"maximum", choice},
    {"minimum", choice},
    {"sum", summation},
    {"mean", average},
    {"softmax", softmax},
    {"matmul", matrixProduct},
    {"linear", matrixProduct},
    {"layer_norm", normalization},
    {"rms_norm", normalization},
    {"group_norm", normalization},
    {"attention", attention},
    {"dropout", dropout},
});

} // namespace

bool hasRangeRule(const TensorView& call) {
    return variantOf(call.opType()) == Variant::Plain &&
           std::ranges::find(kRules, call.meaning().name, &Rule::name) != kRules.end();
}

Checkable<StatisticBounds> possibleResultOf(const RangeCall& call) {
    const auto rule = std::ranges::find(kRules, call.meaning().name, &Rule::name);
    RETURN_IF_ERROR(requireForm(rule != kRules.end()));
    return rule->bounds(call);
}

} // namespace dumpscope
