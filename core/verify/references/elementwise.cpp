#include "core/verify/references/elementwise.h"

#include "core/verify/references/tables.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace dumpscope {
namespace {

/// The type in which a kernel may keep what it computes on the way.
ElementType resultType(const Call& call) {
    return call.output().value_or(Operand()).type();
}

template <int kSign>
Expectations addScaled(const Call& call) {
    // PyTorch's old form `add(input, alpha, other)` has a third operand.
    const bool isOldForm = call.tensor().framework() == Framework::PyTorch && !call.isKernel() && call.hasTensor(2) &&
                           !call.hasTensor("alpha");
    RETURN_IF_ERROR(requireForm(!isOldForm));
    const double alpha = kSign * call.number({"alpha", 2}).value_or(1);
    if (std::abs(alpha) == 1 && !(call.hasTensor(0) && call.hasTensor(1))) {
        // A number may have kept more digits than those of float32.
        return binary(
            call, [alpha](Estimate a, Estimate b) { return afterStep(a.value, 0) + afterStep(alpha * b.value, 0); });
    }
    if (std::abs(alpha) == 1) {
        return binary(call, [alpha](Estimate a, Estimate b) { return a + alpha * b.value; });
    }
    return binary(call, [alpha, type = resultType(call)](Estimate a, Estimate b) {
        return a + mayRound(b * mayRound(alpha, type), type);
    });
}

Expectations addBias(const Call& call) {
    ASSIGN_OR_RETURN(const Operand x, call.input(0));
    ASSIGN_OR_RETURN(const Operand bias, call.input(1));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    // The channels are the second axis or the last.
    Shape channelsFirst(std::max<std::int64_t>(x.rank() - 1, 1), 1);
    channelsFirst.front() = bias.count();
    const Operand first = *bias.reshaped(channelsFirst);
    if (!broadcastsTo(bias.shape(), y.shape())) {
        return only(elementwise(y, std::plus(), x, first));
    }
    ASSIGN_OR_RETURN(Expectation expectation, elementwise(y, std::plus(), x, bias));
    if (broadcastsTo(channelsFirst, y.shape())) {
        expectation.alternatives.push_back(elementwiseCompute(y.shape(), std::plus(), x, first));
    }
    return only(expectation);
}

Expectations addAll(const Call& call) {
    ASSIGN_OR_RETURN(const std::vector<Operand> terms, call.allInputs());
    ASSIGN_OR_RETURN(const Operand y, call.output());
    for (const Operand& term : terms) {
        RETURN_IF_ERROR(requireShapes(broadcastsTo(term.shape(), y.shape())));
    }
    return only(Expectation{y, [terms, y](Range positions, std::span<Estimate> results) {
                                std::vector<double> magnitudes(results.size());
                                std::ranges::fill(results, 0);
                                for (const Operand& term : terms) {
                                    const std::vector<double> values = term.readBroadcast(y.shape(), positions);
                                    for (std::size_t i = 0; i < values.size(); ++i) {
                                        results[i].value += values[i];
                                        magnitudes[i] += std::abs(values[i]);
                                    }
                                }
                                for (std::size_t i = 0; i < results.size(); ++i) {
                                    results[i].loss =
                                        mayRound(magnitudes[i], y.type()).loss * static_cast<double>(terms.size() - 1);
                                }
                            }});
}

Expectations multiply(const Call& call) {
    if (call.variant() == Variant::KeepsZero) {
        return binary(call, [](Estimate a, Estimate b) { return b.value == 0 ? 0 : a * b; });
    }
    return binary(call, [](Estimate a, Estimate b) { return afterStep(a.value * b.value, 0); });
}

/// Open where rounding may carry the quotient of fractions over a whole number.
Estimate wholeQuotient(Estimate a, Estimate b, bool truncates, ElementType type) {
    const auto whole = [truncates](double x) { return truncates ? std::trunc(x) : std::floor(x); };
    const Estimate quotient = mayRound(a / b, type);
    const bool areWhole = !traits(type).isFloating() && std::abs(a.value) < 0x1p53 && b.value != 0;
    const bool isClear = whole(quotient.value - quotient.loss) == whole(quotient.value + quotient.loss);
    return areWhole || isClear ? Estimate(whole(quotient.value)) : kAnyValue;
}

Expectations wholeDivide(const Call& call, bool truncates) {
    return binary(call, [truncates, type = resultType(call)](Estimate a, Estimate b) {
        return wholeQuotient(a, b, truncates, type);
    });
}

Expectations divide(const Call& call) {
    if (const std::string_view mode = call.text("rounding_mode"); !mode.empty()) {
        return wholeDivide(call, mode == "trunc");
    }
    const ElementType type = resultType(call);
    if (!traits(type).isFloating()) {
        return unchecked(UncheckedReason::MissingArgument);
    }
    if (call.meaning().isReversed) {
        return binary(call, [type](Estimate a, Estimate b) { return a * mayRound(1 / b, type); });
    }
    return binary(call, std::divides());
}

Expectations wholeRemainder(const Call& call) {
    const bool truncates = call.variant() == Variant::Truncating;
    return binary(call, [truncates, type = resultType(call)](Estimate a, Estimate b) {
        return a - mayRound(b * wholeQuotient(a, b, truncates, type), type);
    });
}

Expectations power(const Call& call) {
    if (!call.hasTensor(1) && call.number(1) == 2.0) {
        return unary(call, [](Estimate x) { return x * x; });
    }
    return binary(call, [type = resultType(call)](Estimate x, Estimate exponent) {
        const bool isWholeInverse = !traits(type).isFloating() && exponent.value < 0;
        return isWholeInverse ? kAnyValue : mayRound(pow(x, exponent), type);
    });
}

template <class Combine>
Expectations addCombined(const Call& call) {
    // PyTorch's old form is `addcdiv(input, value, tensor1, tensor2)`.
    const bool isOldForm = !call.hasTensor(1) && call.hasTensor(3);
    ASSIGN_OR_RETURN(const Operand x, call.input(0));
    ASSIGN_OR_RETURN(const Operand a, call.input(isOldForm ? 2 : 1));
    ASSIGN_OR_RETURN(const Operand b, call.input(isOldForm ? 3 : 2));
    ASSIGN_OR_RETURN(const Operand factor, isOldForm ? call.input(1) : call.inputOr({"value", 3}, 1));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    const auto formula = [type = y.type()](Estimate base, Estimate first, Estimate second, Estimate scale) {
        return base + mayRound(Combine()(mayRound(scale * first, type), second), type);
    };
    return only(elementwise(y, formula, x, a, b, factor));
}

Expectations lerp(const Call& call) {
    ASSIGN_OR_RETURN(const Operand start, call.input(0));
    ASSIGN_OR_RETURN(const Operand end, call.input(1));
    ASSIGN_OR_RETURN(const Operand weight, call.input({"weight", 2}));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    const auto formula = [type = y.type()](Estimate a, Estimate b, Estimate share) {
        return a + share * mayRound(b - a, type);
    };
    return only(elementwise(y, formula, start, end, weight));
}

Expectations roundToEven(const Call& call) {
    if (call.number({"decimals", 1}).value_or(0) != 0) {
        return unchecked(UncheckedReason::NoReference);
    }
    return unary(call, [](Estimate x) { return std::nearbyint(x.value); });
}

Expectations cast(const Call& call) {
    const ElementTraits& target = traits(resultType(call));
    if (target.kind == ElementKind::Bool) {
        return unary(call, [](Estimate x) { return x.value != 0; });
    }
    if (target.isFloating()) {
        // Wider values may pass through float32.
        return unary(call, [](Estimate x) { return afterStep(x.value, 0); });
    }
    ASSIGN_OR_RETURN(std::vector<Expectation> expectations,
                     unary(call, [](Estimate x) { return std::trunc(x.value); }));
    // A kernel may have been asked for any mode of rounding.
    expectations.front().assumesArguments = call.isKernel();
    return expectations;
}

Estimate sine(Estimate x) {
    return afterFunction(x, std::sin(x.value), 1, 4 + std::abs(x.value));
}
Estimate cosine(Estimate x) {
    return afterFunction(x, std::cos(x.value), 1, 4 + std::abs(x.value));
}

constexpr auto kRows = std::to_array<ReferenceRow>({
    {"add", addScaled<1>},
    {"subtract", addScaled<-1>},
    {"bias_add", addBias},
    {"add_n", addAll},
    {"multiply", multiply},
    {"divide", divide},
    {"floor_divide", [](const Call& call) { return wholeDivide(call, call.variant() == Variant::Truncating); }},
    {"remainder", wholeRemainder},
    {"power", power},
    {"add_product", addCombined<std::multiplies<>>},
    {"add_quotient", addCombined<std::divides<>>},
    {"lerp", lerp},
    {"cast", cast},
    {"round", roundToEven},
    {"floor", [](const Call& call) { return unary(call, [](Estimate x) { return std::floor(x.value); }); }},
    {"ceil", [](const Call& call) { return unary(call, [](Estimate x) { return std::ceil(x.value); }); }},
    {"trunc", [](const Call& call) { return unary(call, [](Estimate x) { return std::trunc(x.value); }); }},
    {"sign",
     [](const Call& call) {
         return unary(call, [](Estimate x) {
             return x.value == 0 || std::isnan(x.value) ? x.value : std::copysign(1.0, x.value);
         });
     }},
    {"abs", [](const Call& call) { return unary(call, [](Estimate x) { return std::abs(x.value); }); }},
    {"negate", [](const Call& call) { return unary(call, [](Estimate x) { return -x.value; }); }},
    {"reciprocal", [](const Call& call) { return unary(call, [](Estimate x) { return 1 / x; }); }},
    {"square", [](const Call& call) { return unary(call, [](Estimate x) { return x * x; }); }},
    {"sqrt", unary<sqrt>},
    {"rsqrt", unary<rsqrt>},
    {"exp", unary<exp>},
    {"exp2", [](const Call& call) { return unary(call, [](Estimate x) { return exp(x * std::numbers::ln2); }); }},
    {"expm1",
     [](const Call& call) {
         return unary(call, [](Estimate x) { return Estimate(std::expm1(x.value), (exp(x) - 1).loss); });
     }},
    {"log", unary<log>},
    {"log2", [](const Call& call) { return unary(call, [](Estimate x) { return log(x) * std::numbers::log2e; }); }},
    {"log10", [](const Call& call) { return unary(call, [](Estimate x) { return log(x) * std::numbers::log10e; }); }},
    {"log1p",
     [](const Call& call) {
         return unary(call, [](Estimate x) { return Estimate(std::log1p(x.value), log(1 + x).loss); });
     }},
    {"sin", unary<sine>},
    {"cos", unary<cosine>},
    {"tan", [](const Call& call) { return unary(call, [](Estimate x) { return sine(x) / cosine(x); }); }},
    {"atan",
     [](const Call& call) {
         return unary(call, [](Estimate x) { return afterFunction(x, std::atan(x.value), 1, 4); });
     }},
    {"erf", unary<erf>},
});

} // namespace

Compute unaryCompute(const Operand& x, const std::function<Estimate(Estimate)>& formula) {
    // The leading bits of a float tell all values of a 16-bit type apart.
    const int unusedBits = fractionBits(ElementType::Float32) - fractionBits(x.type());
    const bool isHalf = x.type() == ElementType::BFloat16 || x.type() == ElementType::Float16;
    if (!isHalf || x.count() < std::int64_t{4} << (32 - unusedBits)) {
        return elementwiseCompute(x.shape(), formula, x);
    }
    const auto table = std::make_shared<std::vector<Estimate>>(std::size_t{1} << (32 - unusedBits));
    for (std::uint32_t bits = 0; bits < table->size(); ++bits) {
        (*table)[bits] = formula(std::bit_cast<float>(bits << unusedBits));
    }
    return [x, table, unusedBits](Range positions, std::span<Estimate> results) {
        std::ranges::transform(x.readFloats(positions), results.begin(), [&](float value) {
            return (*table)[std::bit_cast<std::uint32_t>(value) >> unusedBits];
        });
    };
}

Expectations unary(const Call& call, const std::function<Estimate(Estimate)>& formula) {
    ASSIGN_OR_RETURN(const Operand x, call.input(0));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    RETURN_IF_ERROR(requireShapes(x.count() == y.count()));
    return only(Expectation{y, unaryCompute(x, formula)});
}

Expectations exactly(Expectations expectations) {
    if (expectations) {
        for (Expectation& expectation : *expectations) {
            expectation.isExact = true;
        }
    }
    return expectations;
}

std::span<const ReferenceRow> elementwiseReferences() {
    return kRows;
}

} // namespace dumpscope
