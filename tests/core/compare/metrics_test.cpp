#include "core/compare/comparison.h"
#include "core/tensor/float_codec.h"
#include "core/tensor/kernels/difference.h"
#include "tests/support/run_writer.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <numeric>
#include <random>

namespace dumpscope::test {
namespace {

template <class T>
Elements elementsOf(ElementType type, const std::vector<T>& values) {
    return {type, std::as_bytes(std::span(values))};
}

/// Two .npy files, compared.
ComparedPair compareFiles(const std::string& ours, const std::string& theirs, const CompareOptions& options = {}) {
    const TempFolder folder;
    folder.write("a/x.npy", ours);
    folder.write("b/x.npy", theirs);
    const Result<Comparison> result = compareRuns(
        {{*openSource({folder / "a"}, {})->read({})}, {*openSource({folder / "b"}, {})->read({})}, {}, {}, options},
        {});
    return result->pairs.at(0);
}

TEST(Difference, AgreesWithLongDoubleOnEveryInstructionSetAndAtEveryScale) {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (const double scale : {1.0, 1e-30, 1e30, 1e-42}) {
            std::vector<float> a;
            std::vector<float> b;
            long double dd = 0;
            long double bb = 0;
            long double ab = 0;
            long double relative = 0;
            for (int i = 0; i < 5003; ++i) {
                b.push_back(static_cast<float>(scale * normal(random)));
                a.push_back(static_cast<float>(b.back() + 0.01 * scale * normal(random)));
                const long double d = static_cast<long double>(a.back()) - b.back();
                dd += d * d;
                bb += static_cast<long double>(b.back()) * b.back();
                ab += static_cast<long double>(a.back()) * b.back();
                relative += b.back() != 0 ? std::abs(d / b.back()) : 0;
            }
            a.insert(a.end(), {NAN, INFINITY, INFINITY, 1, NAN});
            b.insert(b.end(), {NAN, INFINITY, -INFINITY, NAN, INFINITY});
            const Difference got =
                measureDifference(elementsOf(ElementType::Float32, a), elementsOf(ElementType::Float32, b), {})
                    .difference;
            SCOPED_TRACE(std::string(hwy::TargetName(target)) + " at " + shortText(scale));
            EXPECT_EQ(got.finite, 5003U);
            EXPECT_EQ(got.mismatched, 3U);
            for (const long double quotient : {got.dd / dd, got.bb / bb, got.ab / ab, got.relative / relative}) {
                EXPECT_NEAR(static_cast<double>(quotient), 1, 2e-5);
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

/// Numbers from 1/8 to 8 with either sign and four bits of mantissa, which every type holds exactly.
std::vector<float> shortNumbers(std::size_t count, std::mt19937& random) {
    std::vector<float> numbers(count);
    for (float& number : numbers) {
        number = std::ldexp(static_cast<float>(16 + random() % 16), static_cast<int>(random() % 6) - 7);
        number = random() % 2 == 0 ? number : -number;
    }
    return numbers;
}

std::string storedAs(ElementType type, const std::vector<float>& numbers) {
    if (type == ElementType::Float32) {
        return bytesOf(numbers);
    }
    std::vector<std::uint16_t> halves(numbers.size());
    std::ranges::transform(numbers, halves.begin(), [&](float number) {
        return type == ElementType::Float16 ? encodeFloat16(number) : encodeBFloat16(number);
    });
    return bytesOf(halves);
}

TEST(Difference, IsRightWhereTheKindOfValuesChangesAlongATensor) {
    using enum ElementType;
    constexpr std::size_t kPart = 16384;
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    // Both start with ordinary values. Then one side is far smaller, or the reference has zeros, or both have NaN.
    for (const auto& [ourFactor, theirFactor] : {std::pair(1.0F, 1.0F), {0x1p-10F, 1}, {0, 1}, {1, 0}, {NAN, NAN}}) {
        std::vector<float> a = shortNumbers(3 * kPart + 21, random);
        std::vector<float> b = shortNumbers(a.size(), random);
        Difference expected;
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (i / kPart == 1) {
                a[i] *= ourFactor;
                b[i] *= theirFactor;
            }
            const long double x = a[i];
            const long double y = b[i];
            const long double error = std::abs(x - y);
            const long double ratio = y != 0 ? error / std::abs(y) : 0;
            if (!std::isnan(error)) {
                expected.merge({1, error > 0.5L + 0.25L * std::abs(y) ? 1U : 0U, 0, x * x, y * y, x * y, error * error,
                                error, error, ratio, ratio});
            }
        }
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            for (const auto& [ours, theirs] : {std::pair(Float32, Float32),
                                               {Float16, Float16},
                                               {BFloat16, BFloat16},
                                               {Float16, Float32},
                                               {Float32, BFloat16},
                                               {BFloat16, Float16}}) {
                SCOPED_TRACE(fmt::format("{}: {} with {}, factors {} and {}", hwy::TargetName(target),
                                         traits(ours).name, traits(theirs).name, ourFactor, theirFactor));
                const std::string x = storedAs(ours, a);
                const std::string y = storedAs(theirs, b);
                const Difference got =
                    measureDifference({ours, asBytes(x)}, {theirs, asBytes(y)}, {{0.25, 0.5}}).difference;
                EXPECT_EQ(std::tie(got.finite, got.outside, got.mismatched, got.largestAbsolute),
                          std::tie(expected.finite, expected.outside, expected.mismatched, expected.largestAbsolute));
                for (const auto sum : {&Difference::aa, &Difference::bb, &Difference::dd, &Difference::absolute,
                                       &Difference::relative, &Difference::largestRelative}) {
                    EXPECT_NEAR(static_cast<double>(got.*sum / expected.*sum), 1, 2e-6);
                }
                EXPECT_NEAR(static_cast<double>((got.ab - expected.ab) / expected.bb), 0, 1e-6);
            }
        }
        hwy::SetSupportedTargetsForTest(0);
    }
}

TEST(Metrics, GiveTheCosineOfTensorsOfVeryDifferentSizes) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const std::vector<float> reference = shortNumbers(4096, random);
    std::vector<float> tiny = reference;
    for (float& number : tiny) {
        number *= -1e-6F;
    }
    EXPECT_NEAR(compareFiles(floatNpy(tiny), floatNpy(reference)).metrics.values->cosine, -1, 1e-6);
}

TEST(Metrics, MatchValuesWorkedOutByHand) {
    // d = (0, 1, 0, -2), |a|^2 = 28, |b|^2 = 39, a.b = 31
    const ComparedPair pair = compareFiles(floatNpy({1, 3, 3, 3}), floatNpy({1, 2, 3, 5}),
                                           {.relative = 0.45, .absolute = 0, .wantsKullbackLeibler = true});
    const ValueMetrics& m = *pair.metrics.values;
    EXPECT_DOUBLE_EQ(m.cosine, 31 / std::sqrt(28.0 * 39));
    EXPECT_DOUBLE_EQ(m.relativeL2, std::sqrt(5.0 / 39));
    EXPECT_DOUBLE_EQ(m.maxAbsolute, 2);
    EXPECT_DOUBLE_EQ(m.meanAbsolute, 0.75);
    EXPECT_DOUBLE_EQ(m.rootMeanSquare, std::sqrt(1.25));
    EXPECT_DOUBLE_EQ(m.maxRelative, 0.5);
    EXPECT_DOUBLE_EQ(m.accumulatedRelative, 0.9);
    EXPECT_DOUBLE_EQ(m.meanRelative, 0.225);
    // p = (0, 1, 1, 1) / 3 and q = (0, 1, 2, 4) / 7
    EXPECT_NEAR(*m.kullbackLeibler, (std::log(7.0 / 3) + std::log(7.0 / 6) + std::log(7.0 / 12)) / 3, 1e-6);
    EXPECT_EQ(m.outOfTolerance, 1U);
    EXPECT_EQ(m.worst, 3);
    EXPECT_FALSE(m.isBitEqual);
}

TEST(Metrics, AreRightForOneElementAndForZeros) {
    EXPECT_EQ(compareFiles(floatNpy({2}), floatNpy({-2})).metrics.values->cosine, -1);
    const ComparedPair zeros = compareFiles(floatNpy({0, 0}), floatNpy({0, -0.0F}));
    EXPECT_EQ(zeros.agreement, Agreement::Equal);
    EXPECT_EQ(zeros.metrics.values->cosine, 1);
    EXPECT_FALSE(zeros.metrics.values->isBitEqual);
    const ComparedPair againstZeros = compareFiles(floatNpy({1, 0}), floatNpy({0, 0}));
    EXPECT_EQ(againstZeros.agreement, Agreement::Differs);
    EXPECT_EQ(againstZeros.metrics.values->relativeL2, INFINITY);
    EXPECT_EQ(compareFiles(floatNpy({0, 0}), floatNpy({1, 0})).metrics.values->relativeL2, 1);
}

TEST(Metrics, TellLargeIntegersApart) {
    std::vector<std::int64_t> a(200, std::int64_t{1} << 60);
    const std::vector<std::int64_t> b = a;
    ++a[77];
    const ComparedPair pair = compareFiles(npyFile("<i8", "(200,)", bytesOf(a)), npyFile("<u8", "(200,)", bytesOf(b)));
    EXPECT_EQ(pair.agreement, Agreement::Differs);
    EXPECT_EQ(pair.metrics.values->maxAbsolute, 1);
    EXPECT_EQ(pair.metrics.values->worst, 77);
}

TEST(Metrics, TakeTheSameNanOrInfInTheSamePlaceAsEqual) {
    EXPECT_EQ(compareFiles(floatNpy({NAN, 1, INFINITY}), floatNpy({-NAN, 1, INFINITY})).agreement, Agreement::Equal);
    const ComparedPair moved = compareFiles(floatNpy({5, NAN, 1}), floatNpy({1, 1, NAN}));
    EXPECT_EQ(moved.agreement, Agreement::Differs);
    EXPECT_EQ(moved.metrics.values->mismatched, 2U);
    EXPECT_EQ(moved.metrics.values->worst, 1);
}

TEST(Metrics, FindTheWorstElementWhateverTheLayouts) {
    constexpr int kRows = 300;
    constexpr int kColumns = 1000;
    const auto file = [&](bool isFortran, bool isSpoilt) {
        std::vector<float> values(std::size_t{kRows} * kColumns);
        for (int at = 0; at < kRows * kColumns; ++at) {
            values[isFortran ? at % kColumns * kRows + at / kColumns : at] =
                static_cast<float>(at % 977 + (isSpoilt && at == 250'123 ? 5000 : 0));
        }
        return npyFile("<f4", "(300, 1000)", bytesOf(values), isFortran);
    };
    for (const auto& [ours, theirs] : {std::pair(false, false), {true, true}, {true, false}}) {
        const ValueMetrics metrics = *compareFiles(file(ours, true), file(theirs, false)).metrics.values;
        EXPECT_EQ(metrics.worst, 250'123);
        EXPECT_EQ(metrics.outOfTolerance, 1U);
    }
    EXPECT_TRUE(compareFiles(file(true, false), file(false, false)).metrics.values->isBitEqual);
}

TEST(Metrics, LeaveOutThePaddingOfADeviceLayout) {
    // A 2x3 matrix in one 16x16 block, the rest of which holds other garbage on each side.
    const auto run = [](double garbage, double last) {
        std::vector<double> stored(256, garbage);
        std::iota(stored.begin(), stored.begin() + 3, 1);
        std::iota(stored.begin() + 16, stored.begin() + 19, 4);
        stored[18] = last;
        StoredTensor tensor = out(stored, {1, 1, 16, 16});
        tensor.spec.format = "FRACTAL_NZ";
        tensor.spec.logicalShape = {2, 3};
        auto writer = std::make_unique<RunWriter>();
        writer->add("MatMul-op1", {tensor});
        return writer;
    };
    const auto ours = run(NAN, 8);
    const auto theirs = run(1e4, 6);
    RunWriter plain;
    plain.add("MatMul-op1", {floats(Direction::Output, {1, 2, 3, 4, 5, 6})});
    for (const RunWriter* reference : {theirs.get(), &plain}) {
        const Result<Comparison> result =
            compareRuns({{openDump(ours->folder.path())}, {openDump(reference->folder.path())}}, {});
        EXPECT_EQ(result->pairs.at(0).metrics.values->meanAbsolute, 2.0 / 6);
        EXPECT_EQ(result->pairs.at(0).metrics.values->worst, 5);
    }
}

TEST(Metrics, NameTheWorstElementInTheRunsOwnAxes) {
    // One image of 2 channels by 3 columns: blocked in the reference, and with its channels last in the run.
    std::vector<double> blocked(48);
    blocked[1] = 1;
    StoredTensor tensor = out(blocked, {1, 1, 1, 3, 16});
    tensor.spec.format = "NC1HWC0";
    tensor.spec.logicalShape = {1, 2, 1, 3};
    RunWriter ours;
    RunWriter theirs;
    ours.add("Conv-op1", {out({0, 9, 0, 0, 0, 0}, {1, 1, 3, 2})});
    theirs.add("Conv-op1", {tensor});
    const Comparison result = must(compareRuns({{openDump(ours.folder.path())}, {openDump(theirs.folder.path())}}, {}));
    EXPECT_EQ(result.pairs.at(0).metrics.values->maxAbsolute, 8);
    EXPECT_EQ(
        worstInSubject(result.subject[TensorId(0)], result.reference[TensorId(0)], *result.pairs.at(0).metrics.values),
        1);
}

TEST(Metrics, LayChannelsLastOverChannelsFirst) {
    const ComparedPair pair = compareFiles(npyFile("<f4", "(1, 2, 1, 3)", bytesOf<float>({1, 2, 3, 4, 5, 6})),
                                           npyFile("<f4", "(1, 1, 3, 2)", bytesOf<float>({1, 4, 2, 5, 3, 6})));
    EXPECT_EQ(pair.agreement, Agreement::Equal);
    EXPECT_EQ(pair.metrics.values->alignment, Alignment::Kind::Transposed);
    EXPECT_EQ(compareFiles(floatNpy({1, 2}), floatNpy({1, 2, 3})).metrics.basis, Metrics::Basis::Sizes);
}

} // namespace
} // namespace dumpscope::test
