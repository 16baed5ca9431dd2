#include "tests/support/array_calls.h"

#include <algorithm>
#include <numbers>
#include <numeric>

// Each reference is held against a naive formula: it must accept that result, and refuse one that is a little off.

namespace dumpscope::test::arrays {
namespace {

using enum ElementType;
using Inputs = std::vector<std::variant<Array, std::string>>;

/// For a call with several outputs, of which the first is spoilt.
void expectHeld(std::string_view name, const Inputs& inputs, const std::vector<Array>& outputs,
                const Keywords& keywords = {}) {
    const Array& output = outputs.front();
    const auto verdictOn = [&](const Array& result) {
        Dump dump;
        std::vector<std::string> entries;
        for (const auto& input : inputs) {
            const Array* array = std::get_if<Array>(&input);
            entries.push_back(array != nullptr ? dump(*array) : std::get<std::string>(input));
        }
        std::vector<std::string> results{dump(result)};
        for (const Array& further : std::span(outputs).subspan(1)) {
            results.push_back(dump(further));
        }
        dump.forward(name, entries, keywords, results);
        return dump.verdict();
    };
    SCOPED_TRACE(fmt::format("{} in {}", name, traits(output.type).name));
    EXPECT_EQ(verdictOn(output), "right");
    const auto flipped = [&](std::int64_t i) { return output[i] == 0 ? 1 : 0; };
    const double gain = output.type == Float32 ? 1.001 : 1.1;
    const bool showsGain = traits(output.type).isFloating() && std::ranges::count(output.values, 0) < output.count();
    const std::string verdict =
        verdictOn(showsGain ? times(output, gain) : tabulated(output.shape, output.type, flipped));
    EXPECT_TRUE(isFinding(verdict)) << verdict;
}

void expectHeld(std::string_view name, const Inputs& inputs, const Array& output, const Keywords& keywords = {}) {
    expectHeld(name, inputs, std::vector{output}, keywords);
}

double sumOver(std::int64_t count, const std::function<double(std::int64_t)>& term) {
    double sum = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        sum += term(i);
    }
    return sum;
}

class References : public testing::TestWithParam<ElementType> {
protected:
    Array draw(Shape shape) { return normal(m_random, std::move(shape), GetParam()); }
    static Array result(Shape shape, const std::function<double(std::int64_t)>& element) {
        return tabulated(std::move(shape), GetParam(), element);
    }

    Array indices(Shape shape, std::uint32_t extent) {
        return tabulated(std::move(shape), Int64,
                         [&](std::int64_t) { return static_cast<double>(m_random() % extent); });
    }

private:
    std::mt19937 m_random{7};
};

TEST_P(References, FunctionsOfOneElement) {
    const std::map<std::string, double (*)(double)> functions{
        {"Torch.exp", [](double x) { return std::exp(x); }},
        {"Torch.exp2", [](double x) { return std::exp2(x); }},
        {"Torch.expm1", [](double x) { return std::expm1(x); }},
        {"Torch.log", [](double x) { return std::log(x); }},
        {"Torch.log2", [](double x) { return std::log2(x); }},
        {"Torch.log10", [](double x) { return std::log10(x); }},
        {"Torch.log1p", [](double x) { return std::log1p(x); }},
        {"Torch.sqrt", [](double x) { return std::sqrt(x); }},
        {"Torch.rsqrt", [](double x) { return std::pow(x, -0.5); }},
        {"Torch.reciprocal", [](double x) { return 1 / x; }},
        {"Torch.square", [](double x) { return x * x; }},
        {"Torch.sin", [](double x) { return std::sin(x); }},
        {"Torch.cos", [](double x) { return std::cos(x); }},
        {"Torch.tan", [](double x) { return std::tan(x); }},
        {"Torch.atan", [](double x) { return std::atan(x); }},
        {"Torch.erf", [](double x) { return std::erf(x); }},
        {"Torch.tanh", [](double x) { return std::tanh(x); }},
        {"Torch.neg", [](double x) { return -x; }},
        {"Torch.abs", [](double x) { return std::abs(x); }},
        {"Torch.floor", [](double x) { return std::floor(x); }},
        {"Torch.ceil", [](double x) { return std::ceil(x); }},
        {"Torch.trunc", [](double x) { return std::trunc(x); }},
        {"Torch.round", [](double x) { return std::nearbyint(x); }},
        {"Torch.sign", [](double x) { return x / std::abs(x); }},
        {"Torch.clone", [](double x) { return x; }},
        {"Tensor.detach", [](double x) { return x; }},
        {"NPU.npu_format_cast", [](double x) { return x; }},
        {"Torch.zeros_like", [](double) { return 0.0; }},
        {"Torch.ones_like", [](double) { return 1.0; }},
        {"Functional.relu6", [](double x) { return std::clamp(x, 0.0, 6.0); }},
        {"Functional.hardsigmoid", [](double x) { return std::clamp(x / 6 + 0.5, 0.0, 1.0); }},
        {"NPU.npu_fast_gelu", [](double x) { return x / (1 + std::exp(-1.702 * x)); }},
        {"Torch.sigmoid", [](double x) { return (1 + std::tanh(x / 2)) / 2; }},
        {"Functional.relu", [](double x) { return std::max(x, 0.0); }},
        {"Functional.leaky_relu", [](double x) { return std::max(x, x / 100); }},
        {"Functional.elu", [](double x) { return x > 0 ? x : std::expm1(x); }},
        {"Functional.silu", [](double x) { return x / (1 + std::exp(-x)); }},
        {"Functional.gelu", [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }},
        {"Functional.softplus", [](double x) { return std::log(1 + std::exp(x)); }},
        {"Functional.mish", [](double x) { return x * std::tanh(std::log(1 + std::exp(x))); }},
        {"Functional.logsigmoid", [](double x) { return x - std::log(1 + std::exp(x)); }},
        {"Functional.hardswish", [](double x) { return x * std::clamp(x / 6 + 0.5, 0.0, 1.0); }},
        {"Functional.hardtanh", [](double x) { return std::clamp(x, -1.0, 1.0); }},
    };
    const Array x = draw({5, 31});
    for (const auto& entry : functions) {
        expectHeld(entry.first, {x}, result(x.shape, [&](std::int64_t i) { return entry.second(x[i]); }));
    }
}

TEST_P(References, ArithmeticWithBroadcasting) {
    const Array a = draw({4, 3, 10});
    const Array b = draw({4, 1, 10});
    const auto each = [&](double (*formula)(double, double)) {
        return result(a.shape, [&](std::int64_t i) { return formula(a[i], b[i / 30 * 10 + i % 10]); });
    };
    expectHeld("Tensor.__add__", {a, b}, each([](double x, double y) { return x + y; }));
    expectHeld("Tensor.sub", {a, b}, each([](double x, double y) { return x - 3 * y; }), {{"alpha", integer(3)}});
    expectHeld("Tensor.__rsub__", {a, scalar(0.3)}, each([](double x, double) { return 0.3 - x; }));
    expectHeld("Tensor.__mul__", {a, b}, each([](double x, double y) { return x * y; }));
    expectHeld("Tensor.__truediv__", {a, b}, each([](double x, double y) { return x / y; }));
    expectHeld("Tensor.__mod__", {a, scalar(0.75)}, each([](double x, double) { return std::fmod(x + 7.5, 0.75); }));
    expectHeld("Tensor.fmod", {a, scalar(0.75)}, each([](double x, double) { return std::fmod(x, 0.75); }));
    expectHeld("Tensor.pow", {a, integer(3)}, each([](double x, double) { return x * x * x; }));
    expectHeld("Tensor.lerp", {a, b, scalar(0.25)}, each([](double x, double y) { return 0.75 * x + 0.25 * y; }));
    expectHeld("Tensor.addcmul", {a, b, b}, each([](double x, double y) { return x + y * y / 2; }),
               {{"value", scalar(0.5)}});
    expectHeld("Torch.max", {a, b}, each([](double x, double y) { return std::max(x, y); }));
    expectHeld("Torch.maximum", {a, b}, each([](double x, double y) { return std::max(x, y); }));
    expectHeld("Torch.minimum", {a, b}, each([](double x, double y) { return std::min(x, y); }));
    expectHeld("Torch.addcdiv", {a, a, b}, each([](double x, double y) { return x + x / y; }));
    expectHeld("Torch.floor_divide", {a, scalar(0.25)}, each([](double x, double) { return std::floor(4 * x); }));
    expectHeld("Torch.full_like", {a, scalar(1.5)}, each([](double, double) { return 1.5; }));
    expectHeld("Tensor.copy_", {a, b}, each([](double, double y) { return y; }));
    expectHeld("Tensor.expand", {b, integers(a.shape)}, each([](double, double y) { return y; }));
    expectHeld("Functional.dropout", {a, scalar(0.5), truth(false)}, a);
    expectHeld("Torch.clamp", {a}, each([](double x, double) { return std::min(x, 0.5); }), {{"max", scalar(0.5)}});
    const Array isPositive = tabulated(a.shape, Bool, [&](std::int64_t i) { return a[i] > 0; });
    expectHeld("Tensor.__gt__", {a, integer(0)}, isPositive);
    expectHeld("Torch.where", {isPositive, a, b}, each([](double x, double y) { return x > 0 ? x : y; }));
    expectHeld("Tensor.masked_fill", {a, isPositive, scalar(-9)},
               each([](double x, double) { return x > 0 ? -9 : x; }));
    expectHeld("Tensor.float", {a}, tabulated(a.shape, Float32, [&](std::int64_t i) { return a[i]; }));
}

TEST_P(References, OldFormsWithTheFactorSecond) {
    const Array x = draw({4, 16});
    const Array a = draw({4, 16});
    const Array b = result({4, 16}, [](auto i) { return i % 2 == 0 ? 2 : 4; });
    expectHeld("Torch.addcdiv", {x, scalar(0.5), a, b},
               result({4, 16}, [&](auto i) { return x[i] + a[i] / b[i] / 2; }));

    Dump dump;
    dump.forward("Torch.add", {dump(x), scalar(0.5), dump(a)}, {},
                 {dump(result({4, 16}, [&](auto i) { return x[i] + a[i] / 2; }))});
    EXPECT_EQ(dump.verdict(), "no_reference");
}

TEST_P(References, MovesAndLookups) {
    const Array x = draw({3, 4, 5});
    const Array y = draw({3, 4, 5});
    const Array picks = indices({6}, 4);
    const auto pick = [&](std::int64_t i) { return std::llround(picks[i]); };
    expectHeld("Tensor.permute", {x, integer(2), integer(0), integer(1)},
               result({5, 3, 4}, [&](auto i) { return x[i % 12 * 5 + i / 12]; }));
    expectHeld("Tensor.transpose", {x, integer(0), integer(-2)},
               result({4, 3, 5}, [&](auto i) { return x[i / 5 % 3 * 20 + i / 15 * 5 + i % 5]; }));
    expectHeld("Tensor.repeat", {x, integers({1, 1, 2})},
               result({3, 4, 10}, [&](auto i) { return x[i / 10 * 5 + i % 5]; }));
    expectHeld("Functional.pad", {x, integers({1, 0})},
               result({3, 4, 6}, [&](auto i) { return i % 6 == 0 ? 0 : x[i / 6 * 5 + i % 6 - 1]; }));
    expectHeld("Torch.tril", {x}, result(x.shape, [&](auto i) { return i % 5 <= i / 5 % 4 ? x[i] : 0; }));
    expectHeld("Torch.index_select", {x, integer(1), picks},
               result({3, 6, 5}, [&](auto i) { return x[i / 30 * 20 + pick(i / 5 % 6) * 5 + i % 5]; }));
    const Array table = draw({4, 7});
    expectHeld("Functional.embedding", {picks, table},
               result({6, 7}, [&](auto i) { return table[pick(i / 7) * 7 + i % 7]; }));
    const Array columns = indices({4, 2}, 7);
    expectHeld("Torch.gather", {table, integer(1), columns},
               result({4, 2}, [&](auto i) { return table[i / 2 * 7 + std::llround(columns[i])]; }));
    const Array rows = draw({6, 7});
    expectHeld("Tensor.index_add", {table, integer(0), picks, rows}, result({4, 7}, [&](std::int64_t i) {
                   return table[i] +
                          sumOver(6, [&](std::int64_t row) { return pick(row) == i / 7 ? rows[row * 7 + i % 7] : 0; });
               }));
    Dump dump;
    const Array joined = result({3, 8, 5}, [&](auto i) { return (i % 40 < 20 ? x : y)[i / 40 * 20 + i % 20]; });
    dump.forward("Torch.cat", {listOfValues({dump(x), dump(y)}), integer(1)}, {}, {dump(joined)});
    EXPECT_EQ(dump.verdict(), "right");
    dump.forward("Torch.concat", {listOfValues({dump(y), dump(x)}), integer(1)}, {}, {dump(joined)});
    EXPECT_EQ(dump.verdict(), "wrong");
}

TEST_P(References, ReductionsSoftmaxAndLosses) {
    const Array x = draw({6, 9, 4});
    // Over the middle axis, for a position in the reduced shape.
    const auto along = [&](std::int64_t at, double (*term)(double), std::int64_t count = 9) {
        return sumOver(count, [&](std::int64_t k) { return term(x[at / 4 * 36 + k * 4 + at % 4]); });
    };
    const auto same = [](double v) { return v; };
    const auto square = [](double v) { return v * v; };
    const auto exponential = [](double v) { return std::exp(v); };
    const auto reduced = [](std::int64_t i) { return i / 36 * 4 + i % 4; };
    expectHeld("Tensor.sum", {x, integer(1)}, result({6, 4}, [&](auto i) { return along(i, same); }));
    expectHeld("Tensor.mean", {x, integer(-2), truth(true)},
               result({6, 1, 4}, [&](auto i) { return along(i, same) / 9; }));
    expectHeld("Tensor.norm", {x, integer(2), integer(1)},
               result({6, 4}, [&](auto i) { return std::sqrt(along(i, square)); }));
    expectHeld("Tensor.var", {x, integer(1)},
               result({6, 4}, [&](auto i) { return (along(i, square) - square(along(i, same)) / 9) / 8; }));
    expectHeld("Tensor.amax", {x}, result({}, [&](auto) { return std::ranges::max(x.values); }));
    expectHeld("Tensor.cumsum", {x, integer(1)},
               result(x.shape, [&](auto i) { return along(reduced(i), same, i / 4 % 9 + 1); }));
    expectHeld("Tensor.logsumexp", {x, integer(1)},
               result({6, 4}, [&](auto i) { return std::log(along(i, exponential)); }));
    const auto share = [&](std::int64_t i) { return std::exp(x[i]) / along(reduced(i), exponential); };
    expectHeld("Functional.softmax", {x, integer(1)}, result(x.shape, share));
    expectHeld("Functional.log_softmax", {x, integer(1)}, result(x.shape, [&](auto i) { return std::log(share(i)); }));
    Array targets = indices({6, 4}, 9);
    targets[0] = -100;
    const auto entropy = [&](std::int64_t i) {
        return i == 0 ? 0 : -std::log(share(i / 4 * 36 + std::llround(targets[i]) * 4 + i % 4));
    };
    expectHeld("Functional.cross_entropy", {x, targets}, result({}, [&](auto) { return sumOver(24, entropy) / 23; }));
    const Array y = draw(x.shape);
    expectHeld("Functional.mse_loss", {x, y}, result(x.shape, [&](auto i) { return square(x[i] - y[i]); }),
               {{"reduction", word("none")}});
}

TEST_P(References, Norms) {
    const Array x = draw({3, 4, 10});
    const auto normalized = [&](std::int64_t at, const std::function<std::int64_t(std::int64_t)>& groupOf,
                                bool centers) {
        const auto mean = [&](const std::function<double(double)>& term) {
            const auto isMember = [&](std::int64_t i) { return groupOf(i) == groupOf(at) ? 1.0 : 0.0; };
            return sumOver(120, [&](std::int64_t i) { return isMember(i) * term(x[i]); }) / sumOver(120, isMember);
        };
        const double center = centers ? mean(std::identity()) : 0;
        return (x[at] - center) / std::sqrt(mean([&](double v) { return (v - center) * (v - center); }) + 1e-5);
    };
    const Array w = draw({10});
    const Array c = draw({4});
    const auto row = [](std::int64_t i) { return i / 10; };
    expectHeld("Functional.layer_norm", {x, integers({10}), w, w},
               result(x.shape, [&](auto i) { return (normalized(i, row, true) + 1) * w[i % 10]; }));
    expectHeld("NPU.npu_rms_norm", {x, w, scalar(1e-5)},
               result(x.shape, [&](auto i) { return normalized(i, row, false) * w[i % 10]; }));
    expectHeld("Functional.group_norm", {x, integer(2), c}, result(x.shape, [&](auto i) {
                   return normalized(i, [](std::int64_t k) { return k / 20; }, true) * c[i / 10 % 4];
               }));
    expectHeld("Functional.batch_norm", {x, "null", "null", "null", c, truth(true)}, result(x.shape, [&](auto i) {
                   return normalized(i, [](std::int64_t k) { return k / 10 % 4; }, true) + c[i / 10 % 4];
               }));
}

TEST_P(References, ProductsAndConvolution) {
    const Array a = draw({2, 11, 13});
    const Array b = draw({2, 13, 5});
    const Array w = draw({5, 13});
    const Array bias = draw({5});
    const auto product = [&](std::int64_t i) {
        return sumOver(13, [&](auto k) { return a[i / 5 * 13 + k] * b[i / 55 * 65 + k * 5 + i % 5]; });
    };
    expectHeld("Torch.matmul", {a, b}, result({2, 11, 5}, product));
    expectHeld("Torch.baddbmm", {bias, a, b}, result({2, 11, 5}, [&](auto i) { return bias[i % 5] + 2 * product(i); }),
               {{"alpha", integer(2)}});
    expectHeld("Functional.linear", {a, w, bias}, result({2, 11, 5}, [&](auto i) {
                   return bias[i % 5] + sumOver(13, [&](auto k) { return a[i / 5 * 13 + k] * w[i % 5 * 13 + k]; });
               }));
    // Two groups, a stride of 2 and a padding of 1.
    const Array image = draw({1, 4, 7, 7});
    const Array filter = draw({6, 2, 3, 3});
    expectHeld("Functional.conv2d", {image, filter, "null", integer(2), integer(1), integer(1), integer(2)},
               result({1, 6, 4, 4}, [&](std::int64_t i) {
                   return sumOver(18, [&](std::int64_t k) {
                       const std::int64_t row = i / 4 % 4 * 2 + k / 3 % 3 - 1;
                       const std::int64_t column = i % 4 * 2 + k % 3 - 1;
                       const bool isInside = std::min(row, column) >= 0 && std::max(row, column) < 7;
                       return isInside ? image[(i / 48 * 2 + k / 9) * 49 + row * 7 + column] * filter[i / 16 * 18 + k]
                                       : 0;
                   });
               }));
    expectHeld("Functional.max_pool1d", {a, integer(2)}, result({2, 11, 6}, [&](auto i) {
                   return std::max(a[i / 6 * 13 + i % 6 * 2], a[i / 6 * 13 + i % 6 * 2 + 1]);
               }));
}

TEST_P(References, PoolingWithoutABatchAxisIsUnchecked) {
    const Array x = result({1, 2, 2}, [](auto i) { return static_cast<double>(i); });
    Dump dump;
    dump.forward("Functional.max_pool2d", {dump(x), integer(3), integer(1), integer(1)}, {},
                 {dump(result({1, 2, 2}, [](auto) { return 3; }))});
    EXPECT_EQ(dump.verdict(), "no_reference");
}

TEST_P(References, ComparisonsAndLogic) {
    // Few values, so that many are equal.
    const Array a = result({40}, [](auto i) { return i * i % 3; });
    const Array b = result({40}, [](auto i) { return i % 4; });
    using Predicate = bool (*)(double, double);
    const std::map<std::string, Predicate> tests{
        {"Torch.eq", [](double x, double y) { return x == y; }},
        {"Torch.ne", [](double x, double y) { return x != y; }},
        {"Torch.lt", [](double x, double y) { return x < y; }},
        {"Torch.le", [](double x, double y) { return x <= y; }},
        {"Torch.ge", [](double x, double y) { return x >= y; }},
        {"Torch.logical_and", [](double x, double y) { return x != 0 && y != 0; }},
        {"Torch.logical_or", [](double x, double y) { return x != 0 || y != 0; }},
        {"Torch.logical_xor", [](double x, double y) { return (x != 0) != (y != 0); }},
    };
    for (const auto& test : tests) {
        expectHeld(test.first, {a, b}, tabulated(a.shape, Bool, [&](auto i) { return test.second(a[i], b[i]); }));
    }
    expectHeld("Torch.logical_not", {a}, tabulated(a.shape, Bool, [&](auto i) { return a[i] == 0; }));
    expectHeld("Torch.isin", {b, a}, tabulated(a.shape, Bool, [&](auto i) { return b[i] < 2; }));
    const Array odd = result({4}, [](auto i) { return std::array<double, 4>{1, NAN, INFINITY, -INFINITY}.at(i); });
    expectHeld("Torch.isfinite", {odd}, tabulated({4}, Bool, [](auto i) { return i == 0; }));
    expectHeld("Torch.isnan", {odd}, tabulated({4}, Bool, [](auto i) { return i == 1; }));
    expectHeld("Torch.isinf", {odd}, tabulated({4}, Bool, [](auto i) { return i > 1; }));
    // Its rows have no, one and two true elements.
    const Array flags = tabulated({3, 2}, Bool, [](auto i) { return i > 2; });
    expectHeld("Torch.any", {flags, integer(1)}, tabulated({3}, Bool, [](auto i) { return i > 0; }));
    expectHeld("Torch.all", {flags, integer(1)}, tabulated({3}, Bool, [](auto i) { return i > 1; }));
    expectHeld("Torch.nonzero", {flags},
               tabulated({3, 2}, Int64, [](auto i) { return std::array{1, 1, 2, 0, 2, 1}.at(i); }));
}

TEST_P(References, Selections) {
    // Each row has the numbers 1 to 7 in another order.
    const Array x = result({3, 7}, [](auto i) { return (3 * (i % 7) + i / 7) % 7 + 1; });
    const auto columnOf = [&](std::int64_t row, std::int64_t value) {
        return sumOver(7, [&](auto k) { return std::llround(x[row * 7 + k]) == value ? k : 0; });
    };
    expectHeld("Torch.argmax", {x, integer(1)}, tabulated({3}, Int64, [&](auto i) { return columnOf(i, 7); }));
    expectHeld("Torch.argmin", {x, integer(1)}, tabulated({3}, Int64, [&](auto i) { return columnOf(i, 1); }));
    expectHeld("Torch.amin", {x, integer(1)}, result({3}, [](auto) { return 1; }));
    expectHeld("Torch.sort", {x},
               {result(x.shape, [](auto i) { return i % 7 + 1; }),
                tabulated(x.shape, Int64, [&](auto i) { return columnOf(i / 7, i % 7 + 1); })});
    expectHeld("Torch.topk", {x, integer(2)},
               {result({3, 2}, [](auto i) { return 7 - i % 2; }),
                tabulated({3, 2}, Int64, [&](auto i) { return columnOf(i / 2, 7 - i % 2); })});
}

TEST_P(References, ShapesAndWrites) {
    const Array x = draw({3, 1, 8});
    const auto shaped = [&](Shape shape) { return result(std::move(shape), [&](auto i) { return x[i]; }); };
    expectHeld("Tensor.reshape", {x, integers({6, 4})}, shaped({6, 4}));
    expectHeld("Tensor.flatten", {x}, shaped({24}));
    expectHeld("Tensor.squeeze", {x}, shaped({3, 8}));
    expectHeld("Tensor.unsqueeze", {x, integer(0)}, shaped({1, 3, 1, 8}));
    const auto half = [&](std::int64_t start) {
        return result({3, 1, 4}, [&](auto i) { return x[i / 4 * 8 + start + i % 4]; });
    };
    expectHeld("Tensor.chunk", {x, integer(2), integer(-1)}, {half(0), half(4)});
    const Array rows = shaped({3, 8});
    expectHeld("Torch.triu", {rows, integer(1)}, result({3, 8}, [&](auto i) { return i % 8 > i / 8 ? x[i] : 0; }));
    const Array values = draw({3, 1});
    const Array columns = indices({3, 1}, 8);
    const auto isChosen = [&](std::int64_t i) { return std::llround(columns[i / 8]) == i % 8; };
    expectHeld("Tensor.scatter", {rows, integer(1), columns, values},
               result({3, 8}, [&](auto i) { return isChosen(i) ? values[i / 8] : x[i]; }));
    expectHeld("Functional.one_hot", {columns, integer(8)}, tabulated({3, 1, 8}, Int64, isChosen));
    const Array row = draw({1, 8});
    expectHeld("Tensor.index_copy", {rows, integer(0), tabulated({1}, Int64, [](auto) { return 2; }), row},
               result({3, 8}, [&](auto i) { return i < 16 ? x[i] : row[i - 16]; }));
}

TEST_P(References, CallsOnAListOfTensors) {
    const Array x = draw({12});
    const Array y = draw({12});
    const auto verdict = [&](std::string_view name, const Array& output) {
        Dump dump;
        dump.forward(name, {listOfValues({dump(x), dump(y)})}, {}, {dump(output)});
        return dump.verdict();
    };
    const std::map<std::string, Array> results{
        {"Torch.stack", result({2, 12}, [&](auto i) { return i < 12 ? x[i] : y[i - 12]; })},
        {"Primitive.AddN.AddN", result({12}, [&](auto i) { return x[i] + y[i]; })},
    };
    for (const auto& [name, output] : results) {
        EXPECT_EQ(verdict(name, output), "right") << name;
        EXPECT_TRUE(isFinding(verdict(name, times(output, 1.1)))) << name;
    }
}

TEST_P(References, LossesOfProbabilities) {
    const Array x = draw({5, 4});
    const auto chance = [&](std::int64_t i) { return 1 / (1 + std::exp(-x[i])); };
    const Array labels = result(x.shape, [](auto i) { return i % 3 == 0; });
    const auto meanEntropy = [&](const std::function<double(std::int64_t)>& p) {
        const double sum = sumOver(20, [&](auto i) { return -std::log(labels[i] == 1 ? p(i) : 1 - p(i)); });
        return result({}, [&](auto) { return sum / 20; });
    };
    expectHeld("Functional.binary_cross_entropy_with_logits", {x, labels}, meanEntropy(chance));
    const Array chances = result(x.shape, [&](auto i) { return roundTo(chance(i), GetParam()); });
    expectHeld("Functional.binary_cross_entropy", {chances, labels}, meanEntropy([&](auto i) { return chances[i]; }));
    expectHeld("Functional.l1_loss", {x, labels},
               result({}, [&](auto) { return sumOver(20, [&](auto i) { return std::abs(x[i] - labels[i]); }) / 20; }));
    const Array targets = indices({5}, 4);
    expectHeld("Functional.nll_loss", {x, targets},
               result({5}, [&](auto i) { return -x[i * 4 + std::llround(targets[i])]; }),
               {{"reduction", word("none")}});
}

TEST_P(References, FunctionsOfARow) {
    const Array x = draw({2, 3, 8});
    const auto mean = [&](std::int64_t first, std::int64_t count) {
        return sumOver(count, [&](auto k) { return x[first + k]; }) / static_cast<double>(count);
    };
    const auto squares = [&](std::int64_t row) {
        return sumOver(8, [&](auto k) { return std::pow(x[row * 8 + k] - mean(row * 8, 8), 2); });
    };
    expectHeld("Torch.std", {x, integer(2)}, result({2, 3}, [&](auto i) { return std::sqrt(squares(i) / 7); }));
    expectHeld("Torch.diff", {x}, result({2, 3, 7}, [&](auto i) { return x[i + i / 7 + 1] - x[i + i / 7]; }));
    expectHeld("Functional.avg_pool1d", {x, integer(2)}, result({2, 3, 4}, [&](auto i) { return mean(2 * i, 2); }));
    expectHeld("Functional.adaptive_avg_pool1d", {x, integer(2)},
               result({2, 3, 2}, [&](auto i) { return mean(4 * i, 4); }));
    expectHeld("Functional.instance_norm", {x}, result(x.shape, [&](auto i) {
                   return (x[i] - mean(i / 8 * 8, 8)) / std::sqrt(squares(i / 8) / 8 + 1e-5);
               }));
    expectHeld("Functional.glu", {x},
               result({2, 3, 4}, [&](auto i) { return x[i + i / 4 * 4] / (1 + std::exp(-x[i + i / 4 * 4 + 4])); }));
    const Array bias = draw({3});
    expectHeld("Primitive.BiasAdd.BiasAdd", {x, bias}, result(x.shape, [&](auto i) { return x[i] + bias[i / 8 % 3]; }));
    const auto swiglu = [](const std::vector<Array>& in) {
        return result({2, 3, 4}, [&](auto i) {
            const std::int64_t gate = i + i / 4 * 4;
            return in[0][gate] / (1 + std::exp(-in[0][gate])) * in[0][gate + 4];
        });
    };
    const Array incoming = draw({2, 3, 4});
    expectHeld("NPU.npu_swiglu_backward", {incoming, x}, numericalGradient(swiglu, {x}, 0, incoming));
}

TEST_P(References, OtherProducts) {
    const Array u = draw({6});
    const Array v = result({6}, [&](auto i) { return 2 * u[i]; });
    expectHeld("Torch.dot", {u, v}, result({}, [&](auto) { return sumOver(6, [&](auto k) { return u[k] * v[k]; }); }));
    const Array w = draw({4});
    expectHeld("Torch.outer", {u, w}, result({6, 4}, [&](auto i) { return u[i / 4] * w[i % 4]; }));
    const Array a = draw({3, 5});
    const Array b = draw({5, 4});
    expectHeld("Torch.addmm", {w, a, b}, result({3, 4}, [&](auto i) {
                   return w[i % 4] + sumOver(5, [&](auto k) { return a[i / 4 * 5 + k] * b[k * 4 + i % 4]; });
               }));
    // With a stride of 2, each input adds its taps to the outputs from twice its own position on.
    const Array signal = draw({1, 2, 5});
    const Array filter = draw({2, 4, 3});
    Array spread({1, 4, 11}, GetParam());
    for (std::int64_t tap = 0; tap < filter.count(); ++tap) {
        for (std::int64_t at = 0; at < 5; ++at) {
            spread[tap / 3 % 4 * 11 + 2 * at + tap % 3] += signal[tap / 12 * 5 + at] * filter[tap];
        }
    }
    expectHeld("Functional.conv_transpose1d", {signal, filter, "null", integer(2)}, spread);
}

INSTANTIATE_TEST_SUITE_P(Types, References, testing::Values(Float32, Float16, BFloat16));

} // namespace
} // namespace dumpscope::test::arrays
