#include "core/tensor/block_walk.h"
#include "core/tensor/measure.h"
#include "tests/support/dump_files.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace dumpscope::test {
namespace {

using Index = std::int64_t;

TensorSpec deviceSpec(std::string format, Shape logical, const Shape& device, std::string order = "",
                      std::uint32_t groups = 1) {
    return {.type = ElementType::Int32,
            .format = std::move(format),
            .shape = device,
            .logicalShape = std::move(logical),
            .logicalFormat = std::move(order),
            .groups = groups,
            .size = static_cast<std::uint64_t>(4 * *elementCount(device))};
}

TEST(DeviceLayout, PlacesTheElementsThatWereCheckedAgainstTheVendorsCode) {
    const std::vector<std::tuple<TensorSpec, Shape, Index>> cases{
        {deviceSpec("NC1HWC0", {2, 20, 3, 2}, {2, 2, 3, 2, 16}), {1, 17, 2, 1}, 369},
        {deviceSpec("NDC1HWC0", {2, 20, 2, 3, 2}, {2, 2, 2, 3, 2, 16}), {1, 17, 1, 0, 1}, 689},
        {deviceSpec("FRACTAL_NZ", {2, 20, 35}, {2, 3, 2, 16, 16}), {1, 17, 33}, 2833},
        {deviceSpec("FRACTAL_NZ", {2, 20, 35}, {2, 2, 2, 16, 32}), {1, 17, 33}, 3617},
        {deviceSpec("FRACTAL_ZZ", {1, 20, 35}, {1, 2, 3, 16, 16}), {0, 17, 3}, 787},
        {deviceSpec("FRACTAL_Z", {20, 18, 3, 2}, {12, 2, 16, 16}), {17, 16, 2, 0}, 5392},
        {deviceSpec("FRACTAL_Z", {32, 1, 3, 3}, {18, 1, 16, 16}, "NCHW", 32), {21, 0, 1, 2}, 3669},
        {deviceSpec("FRACTAL_Z_C04", {20, 3, 3, 3}, {3, 2, 16, 16}, "NCHW"), {17, 2, 1, 2}, 790},
        {deviceSpec("FRACTAL_Z_3D", {20, 18, 2, 3, 2}, {24, 2, 16, 16}), {17, 16, 1, 0, 1}, 10000},
        {deviceSpec("FRACTAL_Z_3D_TRANSPOSE", {18, 20, 2, 3, 2}, {24, 2, 16, 16}), {16, 17, 1, 0, 1}, 10000},
        {deviceSpec("C1HWNCoC0", {1, 20, 3, 3}, {2, 3, 3, 1, 16, 16}), {0, 17, 1, 2}, 3601},
    };
    for (const auto& [spec, index, offset] : cases) {
        const TensorForm form(spec);
        EXPECT_EQ(form.shape(), spec.logicalShape) << spec.format;
        EXPECT_EQ(form.layout().offsetOf(index), offset) << spec.format;
        EXPECT_FALSE(form.mayIncludePadding()) << spec.format;
    }
}

/// Stores each element's logical position + 1 where `offsetOf` says, with -1 in the padding, and reads it all back.
void expectReadsBack(const TensorSpec& spec, const std::function<Index(Index, Index, Index, Index)>& offsetOf) {
    const Shape& s = *spec.logicalShape;
    std::vector<std::int32_t> stored(*spec.size / 4, -1);
    std::vector<std::int32_t> logical(static_cast<std::size_t>(*elementCount(s)));
    std::iota(logical.begin(), logical.end(), 1);
    for (Index i = 0; i < std::ssize(logical); ++i) {
        stored.at(offsetOf(i / s[3] / s[2] / s[1], i / s[3] / s[2] % s[1], i / s[3] % s[2], i % s[3])) = logical[i];
    }
    const TempFolder folder;
    const File file = must(File::open(folder.write("tensor", "odd" + bytesOf(stored))));
    const TensorForm form(spec);
    const TensorSource source{&file, 3, &form};

    const Summary summary = must(summarizeTensor(source));
    EXPECT_EQ(std::tuple(summary.count, summary.negative), std::tuple(logical.size(), 0U));
    EXPECT_EQ(summary.fingerprint,
              summarize({ElementType::Int32, std::as_bytes(std::span(logical))}, ElementType::Int32).fingerprint);
    std::string inOrder;
    for (const Region& slab : splitInLogicalOrder(wholeRegion(s), std::ssize(logical) / 5 + 1)) {
        inOrder += asText(must(threadReader().readLogical(source, slab)).bytes);
    }
    EXPECT_TRUE(inOrder == bytesOf(logical));
}

Index upTo(Index limit) {
    return *rc::gen::resize(100, rc::gen::inRange<Index>(1, limit + 1));
}

RC_GTEST_PROP(DeviceLayout, ReadsActivationsByTheFormula, ()) {
    const Index n = upTo(3);
    const Index c = upTo(40);
    const Index h = upTo(30);
    const Index w = upTo(30);
    const Index c0 = *rc::gen::element(4, 16, 32);
    const Index c1 = divideUp(c, c0);
    const auto offset = [&](Index in, Index ic, Index ih, Index iw) {
        return (((in * c1 + ic / c0) * h + ih) * w + iw) * c0 + ic % c0;
    };
    expectReadsBack(deviceSpec("NC1HWC0", {n, c, h, w}, {n, c1, h, w, c0}, "NCHW"), offset);
    expectReadsBack(deviceSpec("NC1HWC0", {n, h, w, c}, {n, c1, h, w, c0}, "NHWC"),
                    [&](Index in, Index ih, Index iw, Index ic) { return offset(in, ic, ih, iw); });
    RC_ASSERT(!testing::Test::HasFailure());
}

RC_GTEST_PROP(DeviceLayout, ReadsMatricesByTheFormula, ()) {
    const Index b = upTo(2);
    const Index m = upTo(200);
    const Index k = upTo(200);
    const Index m1 = divideUp(m, 16);
    const Index k1 = divideUp(k, 16);
    expectReadsBack(
        deviceSpec("FRACTAL_NZ", {1, b, m, k}, {1, b, k1, m1, 16, 16}),
        [&](Index, Index ib, Index i, Index j) { return ((ib * k1 + j / 16) * m1 * 16 + i) * 16 + j % 16; });
    expectReadsBack(deviceSpec("FRACTAL_ZZ", {1, b, m, k}, {1, b, m1, k1, 16, 16}),
                    [&](Index, Index ib, Index i, Index j) {
                        return (((ib * m1 + i / 16) * k1 + j / 16) * 16 + i % 16) * 16 + j % 16;
                    });
    RC_ASSERT(!testing::Test::HasFailure());
}

RC_GTEST_PROP(DeviceLayout, ReadsGroupedFiltersByTheFormula, ()) {
    const Index groups = *rc::gen::element(1, 2, 5, 20);
    const Index ng = upTo(9);
    const Index c = upTo(20);
    const Index h = upTo(3);
    const Index w = upTo(3);
    const Index e = std::min(groups, std::lcm(16 / std::gcd(c, 16), 16 / std::gcd(ng, 16)));
    const Index c1 = divideUp(e * c, 16);
    const Index np = 16 * divideUp(e * ng, 16);
    const Shape device{divideUp(groups, e) * c1 * h * w, np / 16, 16, 16};
    expectReadsBack(deviceSpec("FRACTAL_Z", {h, w, c, groups * ng}, device, "HWCN", static_cast<std::uint32_t>(groups)),
                    [&](Index ih, Index iw, Index ic, Index in) {
                        const Index g = in / ng;
                        const Index cc = g % e * c + ic;
                        return ((((g / e * c1 + cc / 16) * h + ih) * w + iw) * np + g % e * ng + in % ng) * 16 +
                               cc % 16;
                    });
    RC_ASSERT(!testing::Test::HasFailure());
}

TEST(DeviceLayout, ReadsRareLayoutsAndTranspositions) {
    expectReadsBack(deviceSpec("FRACTAL_Z_C04", {20, 3, 7, 7}, {13, 2, 16, 16}, "NCHW"),
                    [](Index n, Index c, Index h, Index w) {
                        const Index q = (h * 7 + w) * 4 + c;
                        return (q / 16 * 32 + n) * 16 + q % 16;
                    });
    expectReadsBack(deviceSpec("C1HWNCoC0", {1, 20, 3, 2}, {2, 3, 2, 1, 16, 16}), [](Index, Index c, Index h, Index w) {
        return (((c / 16 * 3 + h) * 2 + w) * 16 + c % 16) * 16 + c % 16;
    });
    expectReadsBack(deviceSpec("NHWC", {2, 30, 40, 50}, {2, 40, 50, 30}, "NCHW"),
                    [](Index n, Index c, Index h, Index w) { return ((n * 40 + h) * 50 + w) * 30 + c; });
}

TEST(TensorForm, SaysWhatItCannotKnow) {
    EXPECT_EQ(TensorForm(deviceSpec("NC1HWC0", {1, 3, 3, 3}, {1, 1, 3, 3, 16})).uncertainty(),
              LayoutUncertainty::AxisOrderAssumed);
    EXPECT_EQ(TensorForm(deviceSpec("NC1HWC0", {20}, {1, 2, 1, 1, 16})).uncertainty(), LayoutUncertainty::None);
    EXPECT_EQ(TensorForm(deviceSpec("FRACTAL_Z", {3, 3, 3, 5}, {9, 1, 16, 16})).uncertainty(),
              LayoutUncertainty::AxisOrderAmbiguous);
    EXPECT_EQ(TensorForm(deviceSpec("FRACTAL_NZ", {100, 100}, {1, 1, 16, 16})).uncertainty(),
              LayoutUncertainty::LogicalShapeMisfits);
    EXPECT_THAT(TensorForm(deviceSpec("FRACTAL_ZN_LSTM", {64, 32}, {2, 4, 16, 16})).caveat().english(),
                testing::HasSubstr("unconfirmed"));

    TensorSpec unknown = deviceSpec("FRACTAL_NZ", {}, {2, 3, 1, 16, 16});
    unknown.logicalShape.reset();
    EXPECT_EQ(TensorForm(unknown).shape(), (Shape{2, 16, 48}));
    EXPECT_TRUE(TensorForm(unknown).mayIncludePadding());
    unknown.size = 40;
    EXPECT_EQ(std::pair(TensorForm(unknown).uncertainty(), *TensorForm(unknown).shape()),
              std::pair(LayoutUncertainty::ShorterThanShape, Shape{10}));
}

TEST(TensorForm, ReadsVectorsAsRowsOrColumns) {
    EXPECT_EQ(TensorForm(deviceSpec("FRACTAL_NZ", {17}, {2, 1, 16, 16})).layout().offsetOf(Shape{16}), 256);
    EXPECT_EQ(TensorForm(deviceSpec("FRACTAL_NZ", {17}, {1, 2, 16, 16})).layout().offsetOf(Shape{1}), 16);
}

TEST(BlockReader, UnpacksNarrowTypesFromAnyElement) {
    const TempFolder folder;
    const File file = must(File::open(folder.write("packed", "\xF1\x87")));
    const auto read = [&](ElementType type, Index count, Range range) {
        const TensorForm form({.type = type, .shape = Shape{count}, .size = 2});
        return std::string(asText(must(threadReader().readLogical({&file, 0, &form}, {range})).bytes));
    };
    EXPECT_EQ(read(ElementType::Int4, 4, {1, 4}), bytesOf<std::int8_t>({-1, 7, -8}));
    EXPECT_EQ(read(ElementType::UInt1, 10, {3, 10}), bytesOf<std::int8_t>({1, 0, 0, 0, 1, 1, 0}));
}

TEST(BlockReader, CountsABroadcastWithoutWalkingIt) {
    const TempFolder folder;
    const File file = must(File::open(folder.write("view", bytesOf<float>({NAN, 3}))));
    const TensorForm form(
        {.type = ElementType::Float32, .shape = Shape{Index{1} << 40, 2}, .strides = {0, 1}, .size = 8});
    const Summary summary = must(summarizeTensor({&file, 0, &form}));
    EXPECT_EQ(std::pair(summary.nan, summary.moments.mean), std::pair(std::uint64_t{1} << 40, 3.0));
}

} // namespace
} // namespace dumpscope::test
