#include "core/base/pool.h"
#include "core/tensor/float_codec.h"
#include "core/tensor/histogram.h"
#include "core/tensor/measure.h"
#include "tests/support/dump_files.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

namespace dumpscope::test {
namespace {

using enum ElementType;

void onEveryTarget(const std::function<void()>& test) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        test();
    }
    hwy::SetSupportedTargetsForTest(0);
}

/// Aligned storage for elements of any type.
struct Stored {
    ElementType type;
    std::vector<std::uint64_t> words;
    std::size_t count;

    Stored(ElementType elementType, std::string_view bytes)
        : type(elementType), words(bytes.size() / 8 + 1), count(bytes.size() / traits(elementType).bytes()) {
        std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    }

    Elements elements() const { return {type, std::as_bytes(std::span(words)).first(count * traits(type).bytes())}; }
    Summary summary() const { return summarize(elements(), type); }

    long double at(std::size_t i) const {
        const Bytes bytes = elements().part(i, 1).bytes;
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes.data(), bytes.size());
        const auto unused = static_cast<int>(64 - 8 * bytes.size());
        switch (traits(type).kind) {
        case ElementKind::Float:
            if (type == Float64) {
                return load<double>(bytes);
            }
            return type == Float32 ? load<float>(bytes) : decodeFloat(type, static_cast<std::uint16_t>(bits));
        case ElementKind::Signed:
            return static_cast<long double>(static_cast<std::int64_t>(bits << unused) >> unused);
        default:
            return static_cast<long double>(type == Bool ? std::min<std::uint64_t>(bits, 1) : bits);
        }
    }
};

/// The plain two-pass calculation, in extended precision.
void expectLikeReference(const Stored& stored) {
    const ElementTraits& type = traits(stored.type);
    const long double top =
        type.isFloating() ? type.largest : std::ldexp(1.0L, type.bits - (type.kind == ElementKind::Signed ? 1 : 0)) - 1;
    Summary counts{.count = stored.count};
    std::vector<long double> finite;
    for (std::size_t i = 0; i < stored.count; ++i) {
        const long double x = stored.at(i);
        counts.nan += std::isnan(x);
        counts.posInf += x == HUGE_VAL;
        counts.negInf += x == -HUGE_VAL;
        if (std::isfinite(x)) {
            finite.push_back(x);
            counts.zeros += x == 0;
            counts.negative += x < 0;
            counts.subnormal += x != 0 && std::abs(x) < type.smallestNormal;
            counts.saturated += x == top || x == (type.isFloating() ? -top : -top - 1);
        }
    }
    const auto size = static_cast<long double>(finite.size());
    long double mean = 0;
    long double absMean = 0;
    long double variance = 0;
    for (const long double x : finite) {
        mean += (x - finite[0]) / size;
        absMean += std::abs(x) / size;
    }
    if (!finite.empty()) {
        mean += finite[0];
    }
    for (const long double x : finite) {
        variance += (x - mean) * (x - mean) / size;
    }

    std::optional<std::uint32_t> fingerprint;
    onEveryTarget([&] {
        const Summary got = stored.summary();
        const auto countsOf = [](const Summary& s) {
            return std::tuple(s.count, s.nan, s.posInf, s.negInf, s.zeros, s.negative, s.subnormal, s.saturated);
        };
        EXPECT_EQ(countsOf(got), countsOf(counts)) << type.name;
        EXPECT_EQ(std::exchange(fingerprint, got.fingerprint).value_or(got.fingerprint), got.fingerprint) << type.name;
        if (!finite.empty()) {
            const auto exactly = [](const Number& n) {
                return std::visit([](auto v) { return static_cast<long double>(v); }, n);
            };
            EXPECT_EQ(exactly(got.min), std::ranges::min(finite)) << type.name;
            EXPECT_EQ(exactly(got.max), std::ranges::max(finite)) << type.name;
            const long double floor = absMean * 1e-15L + DBL_TRUE_MIN;
            EXPECT_LE(std::abs(got.moments.mean - mean), 1e-6L * std::sqrt(variance) + floor) << type.name;
            EXPECT_LE(std::abs(got.moments.absMean - absMean), 1e-6L * absMean + floor) << type.name;
            EXPECT_LE(std::abs(got.moments.spread - std::sqrt(variance)), 1e-6L * std::sqrt(variance) + floor)
                << type.name;
        }
    });
}

template <class Make>
Stored generated(ElementType type, std::size_t count, Make make) {
    std::mt19937_64 random(count);
    std::vector<decltype(make(random))> values;
    std::generate_n(std::back_inserter(values), count, [&] { return make(random); });
    return {type, bytesOf(values)};
}

Stored normal(std::size_t count, float mean, float deviation) {
    return generated(Float32, count, [&](auto& random) { return std::normal_distribution(mean, deviation)(random); });
}

RC_GTEST_PROP(Summary, AnyBitsMatchTheReferenceOnEveryTarget, ()) {
    const ElementType type =
        *rc::gen::element(Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float8E4M3, Float8E5M2,
                          Float8E8M0, HiFloat8, Float16, BFloat16, Float32, Float64);
    const auto count =
        *rc::gen::resize(100, rc::gen::weightedOneOf<std::size_t>({{5, rc::gen::inRange<std::size_t>(1, 300)},
                                                                   {1, rc::gen::inRange<std::size_t>(4000, 36000)}}));
    const bool mostlySpecial = *rc::gen::arbitrary<bool>();
    constexpr std::array<std::uint8_t, 8> kSpecial{0, 0, 0xFF, 0xFF, 0x7F, 0x80, 0x7B, 0x7C};
    expectLikeReference(generated(type, count * traits(type).bytes(), [&](auto& random) {
        return mostlySpecial ? kSpecial.at(random() % kSpecial.size()) : static_cast<std::uint8_t>(random());
    }));
    RC_ASSERT(!testing::Test::HasFailure());
}

TEST(Summary, CoversEveryCodeOfTheNarrowFloats) {
    for (const ElementType type : {Float8E4M3, Float8E5M2, Float8E8M0, HiFloat8}) {
        expectLikeReference(
            generated(type, 256, [code = 0](auto&) mutable { return static_cast<std::uint8_t>(code++); }));
    }
    for (const ElementType type : {Float16, BFloat16}) {
        expectLikeReference(
            generated(type, 65536, [code = 0](auto&) mutable { return static_cast<std::uint16_t>(code++); }));
    }
}

TEST(Summary, StaysAccurateOnHardDistributions) {
    expectLikeReference(normal(50001, 1e6F, 0.2F));
    expectLikeReference(normal(50002, 1e38F, 3e37F));
    expectLikeReference(normal(50003, 0, 1e-41F));
    expectLikeReference(
        generated(Float32, 50004, [](auto& random) { return random() % 9000 == 0 ? 1000.00006F : 1000.0F; }));
    expectLikeReference(generated(Float32, 50005, [](auto& random) { return random() % 10 == 0 ? 0 : 1.1111112F; }));
    expectLikeReference(generated(Float32, 50006, [](auto& random) {
        return random() % 9000 == 0 ? 1e7F : static_cast<float>(random() % 100) / 99;
    }));
    expectLikeReference(generated(Float32, 50007, [](auto& random) {
        return random() % 2 == 0 ? NAN : 5e4F + static_cast<float>(random() % 4);
    }));
    expectLikeReference(generated(Float64, 9000, [](auto& random) { return random() % 2 == 0 ? DBL_MAX : -DBL_MAX; }));
}

TEST(Summary, StaysRightWhenTheKindOfValuesChangesAlongATensor) {
    const auto valueOf = [](int kind, auto& random) {
        const float ordinary = std::normal_distribution(0.5F, 1.0F)(random);
        const float nanOrNegative = random() % 2 == 0 ? NAN : -std::abs(ordinary);
        const std::array kinds{ordinary, random() % 2 == 0 ? -HUGE_VALF : ordinary,   NAN, 9000 + ordinary,
                               0.0F,     random() % 3 == 0 ? -FLT_MAX : nanOrNegative};
        return kinds.at(static_cast<std::size_t>(kind));
    };
    for (int first = 0; first < 6; ++first) {
        for (int second = 0; second < 6; ++second) {
            expectLikeReference(generated(Float32, 16500, [&, at = 0](auto& random) mutable {
                return valueOf(at++ < 8192 ? first : second, random);
            }));
        }
    }
}

TEST(Summary, CountsLongRunsOfOneByte) {
    for (const ElementType type : {Int8, UInt8}) {
        for (const char byte : {'\x00', '\x7F', '\x80', '\xFF'}) {
            expectLikeReference(Stored(type, std::string(70'000, byte) + '\x05'));
        }
    }
}

TEST(Summary, BytesHaveOneFingerprintInAnyPartsAndAsBools) {
    const auto fingerprintOf = [](ElementType type, std::string_view bytes) {
        return Stored(type, bytes).summary().fingerprint;
    };
    EXPECT_EQ(fingerprintOf(Int8, "dump\x90scope"), fingerprintOf(Int8, "scope") + fingerprintOf(Int8, "\x90pmud"));
    EXPECT_NE(fingerprintOf(Int8, "adeh"), fingerprintOf(Int8, "acfh"));
    EXPECT_EQ(fingerprintOf(Bool, "\x01\x07"), fingerprintOf(UInt8, "\x01\x01"));
}

TEST(Summary, KeepsIntegersAbove2To53Exact) {
    const Summary summary = Stored(Int64, bytesOf<std::int64_t>({9007199254740993, -9007199254740995, 0})).summary();
    EXPECT_EQ(summary.max, Number(std::int64_t{9007199254740993}));
    EXPECT_EQ(summary.min, Number(std::int64_t{-9007199254740995}));
}

TEST(Summary, TakesComplexNumbersByMagnitude) {
    const Summary summary = Stored(Complex64, bytesOf<float>({3, -4, 0, 1, HUGE_VALF, NAN})).summary();
    EXPECT_EQ(std::tuple(summary.max, summary.nan, summary.moments.mean), std::tuple(Number(5.0), 1U, 3.0));
}

TEST(Summary, JudgesWidenedValuesByTheirOriginalType) {
    const Stored widened(Float32, bytesOf<float>({0x1.FEp127F, 1}));
    EXPECT_EQ(summarize(widened.elements(), BFloat16).saturated, 1);
    EXPECT_EQ(summarize(widened.elements(), Float32).saturated, 0);
}

TEST(Summary, FingerprintIgnoresOrderButNotValues) {
    std::vector<double> values(777);
    std::iota(values.begin(), values.end(), -300);
    const std::uint32_t before = Stored(Float16, halves(values)).summary().fingerprint;
    std::ranges::shuffle(values, std::mt19937(1));
    EXPECT_EQ(Stored(Float16, halves(values)).summary().fingerprint, before);
    ++values[0];
    --values[1];
    EXPECT_NE(Stored(Float16, halves(values)).summary().fingerprint, before);
}

TEST(Summary, CountsPast32Bits) {
    Summary summary = Stored(Float32, bytesOf<float>({0, 2})).summary();
    summary.repeat(std::uint64_t{1} << 32);
    summary.merge(Stored(Float32, bytesOf<float>({0})).summary());
    EXPECT_EQ(summary.zeros, 4294967297U);
    EXPECT_NEAR(summary.moments.mean, 1, 1e-9);
}

TEST(Summary, DoesNotDependOnTheThreadCount) {
    const TempFolder folder;
    std::string bytes;
    for (int part = 0; part < 100; ++part) {
        bytes += asText(normal(part == 0 ? 50001 : 1, 3, 7).elements().bytes);
        bytes += bytes.substr(0, 200004);
    }
    const File file = must(File::open(folder.write("values", bytes)));
    const TensorForm form({.type = Float32, .size = bytes.size()});
    const Summary onAll = must(summarizeTensor({&file, 0, &form}));
    const ThreadLimit one(1);
    EXPECT_TRUE(must(summarizeTensor({&file, 0, &form})) == onAll);
    EXPECT_EQ(onAll.count, bytes.size() / 4);
}

TEST(FloatCodec, GivesTheValuesOfTheReferences) {
    const std::vector<std::tuple<ElementType, std::uint16_t, double>> known{
        {HiFloat8, 0x08, 1},          {HiFloat8, 0x10, 2},         {HiFloat8, 0x18, 0.5},
        {HiFloat8, 0x6E, 32768},      {HiFloat8, 0xEF, -HUGE_VAL}, {HiFloat8, 0x01, 0x1p-22},
        {HiFloat8, 0x7E, 0x1p-15},    {HiFloat8, 0x29, 9},         {Float8E4M3, 0x7E, 448},
        {Float8E4M3, 0x81, -0x1p-9},  {Float8E5M2, 0x7B, 57344},   {Float8E5M2, 0x7C, HUGE_VAL},
        {Float8E8M0, 0x00, 0x1p-127}, {Float8E8M0, 0x80, 2},       {Float16, 0x7BFF, 65504},
        {Float16, 0x8001, -0x1p-24},  {BFloat16, 0xBFC0, -1.5}};
    for (const auto& [type, bits, value] : known) {
        EXPECT_EQ(decodeFloat(type, bits), value) << traits(type).name << ' ' << bits;
    }
    EXPECT_TRUE(std::isnan(decodeFloat(HiFloat8, 0x80)) && std::isnan(decodeFloat(Float8E4M3, 0xFF)));
    EXPECT_EQ(halves({65519.9, 65520, 2049, 2051, 0x1p-25, 0}),
              bytesOf<std::uint16_t>({0x7BFF, 0x7C00, 0x6800, 0x6802, 0, 0}));
}

RC_GTEST_PROP(Conditions, RangeAndChangeMatchTheReferenceOnEveryTarget, ()) {
    const ElementType type = *rc::gen::element(Int8, Int32, Int64, Float8E4M3, Float16, BFloat16, Float32, Float64);
    const std::size_t bytes = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 3000)) * traits(type).bytes();
    const Stored now = generated(type, bytes, [](auto& random) { return static_cast<std::uint8_t>(random()); });
    const Stored before =
        generated(type, bytes, [](auto& random) { return static_cast<std::uint8_t>(random() & 0xFE); });
    const ValueRange range{-0.1, *rc::gen::element(0.3, 100.0, 1e300, HUGE_VAL)};
    std::uint64_t inside = 0;
    Change expected;
    for (std::size_t i = 0; i < now.count; ++i) {
        const long double x = now.at(i);
        const long double p = before.at(i);
        inside += std::isfinite(x) && x >= range.low && x <= range.high;
        expected.merge(std::isfinite(x) && std::isfinite(p)
                           ? Change{1, std::abs(x - p), std::abs(p)}
                           : Change{.nanInBoth = std::isnan(x) && std::isnan(p), .sameInfinity = x == p});
    }
    onEveryTarget([&] {
        EXPECT_EQ(countInRange(now.elements(), range), inside);
        const Change got = measureChange(now.elements(), before.elements());
        EXPECT_EQ(std::tie(got.finite, got.nanInBoth, got.sameInfinity),
                  std::tie(expected.finite, expected.nanInBoth, expected.sameInfinity));
        EXPECT_LE(std::abs(got.absDifference - expected.absDifference), 1e-6L * expected.absDifference);
        EXPECT_LE(std::abs(got.absPrevious - expected.absPrevious), 1e-6L * expected.absPrevious);
    });
    RC_ASSERT(!testing::Test::HasFailure());
}

TEST(Histogram, BinsFiniteValuesAndWholeIntegers) {
    const TempFolder folder;
    const auto binsOf = [&](ElementType type, const std::string& bytes) {
        const File file = must(File::open(folder.write("values", bytes)));
        const TensorForm form({.type = type, .size = bytes.size()});
        return must(computeHistogram({&file, 0, &form}, must(summarizeTensor({&file, 0, &form})), 4, {})).bins;
    };
    EXPECT_THAT(binsOf(Float32, bytesOf<float>({0, 0.9F, 1, 4, NAN, HUGE_VALF})), testing::ElementsAre(2, 1, 0, 1));
    EXPECT_THAT(binsOf(Int8, bytesOf<std::int8_t>({-1, 0, 0, 1})), testing::ElementsAre(1, 2, 1));
    EXPECT_THAT(binsOf(Float64, bytesOf<double>({-DBL_MAX, DBL_MAX})), testing::ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(binsOf(Float32, bytesOf<float>({7, 7})), testing::ElementsAre(2));
}

} // namespace
} // namespace dumpscope::test
