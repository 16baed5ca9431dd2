#include "core/explore/magnitudes.h"
#include "core/explore/tile.h"
#include "core/report/element_text.h"
#include "tests/support/run_writer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace dumpscope::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

class Explore : public testing::Test {
protected:
    static TensorMap tensorMapOf(const RunWriter& run) { return {openDump(run.folder.path()), TensorId()}; }

    TensorMap tensorMapOf(const StoredTensor& tensor) {
        m_run.add("Op", {tensor});
        return tensorMapOf(m_run);
    }

private:
    RunWriter m_run;
};

std::string patternText(const Shape& shape, const std::function<bool(const Shape&)>& isBad, std::string letters = {}) {
    PatternBuilder pattern(shape, std::move(letters));
    for (std::int64_t at = 0; at < elementCount(shape); ++at) {
        if (isBad(indexAt(shape, at))) {
            pattern.add({at, at + 1});
        }
    }
    return dumpscope::patternText(pattern.pattern());
}

TEST(Pattern, PutsShapesIntoWords) {
    EXPECT_EQ(patternText({3, 4, 5}, [](const Shape& i) { return i[1] == 2; }), "all of row 2 in every batch");
    EXPECT_EQ(patternText({2, 20, 2, 2}, [](const Shape& i) { return i[1] == 17; }, "NCHW"), "channel 17 only");
    EXPECT_EQ(patternText({3072}, [](const Shape& i) { return i[0] < 2048; }),
              "one run of 2,048 elements from offset 0");
    EXPECT_EQ(patternText({8, 5}, [](const Shape& i) { return i[0] >= 5; }), "all of the last 3 rows");
    EXPECT_EQ(patternText({4, 4}, [](const Shape& i) { return i[0] == i[1]; }), "scattered");
    EXPECT_EQ(patternText({2, 4, 4}, [](const Shape& i) { return i[2] > i[1]; }), "everything above the diagonal");
    EXPECT_EQ(patternText({3, 3, 4}, [](const Shape& i) { return i[0] == i[1]; }), "3 whole rows");
    EXPECT_EQ(patternText({3, 4}, [](const Shape& i) { return i == Shape{2, 1}; }), "only [2, 1]");
    EXPECT_EQ(patternText({}, [](const Shape&) { return true; }), "every element");
    EXPECT_EQ(patternText({3, 8, 5}, [](const Shape& i) { return i[0] == 1 && i[1] >= 2 && i[1] <= 5; }),
              "all of batch 1 × rows 2–5");
    EXPECT_EQ(patternText({20}, [](const Shape& i) { return i[0] % 3 == 0; }), "scattered, within 7 of 20 elements");
    EXPECT_EQ(patternText({1, 6, 2, 2}, [](const Shape& i) { return i[1] % 3 == 1; }), "all of axis-1 slices 1, 4");
}

TEST_F(Explore, EachPixelIsTheLargestOfItsElementsWhateverTheAxes) {
    std::seed_seq seed{1};
    std::mt19937 random(seed);
    for (int round = 0; round < 60; ++round) {
        Shape shape(1 + random() % 4);
        std::vector<AxisRole> roles;
        Shape slice;
        for (std::int64_t& extent : shape) {
            extent = 1 + static_cast<std::int64_t>(random() % (shape.size() == 1 ? 900 : 7));
            roles.push_back(static_cast<AxisRole>(random() % 4));
            slice.push_back(static_cast<std::int64_t>(random()) % extent);
        }
        std::vector<double> values(*elementCount(shape));
        std::ranges::generate(values, [&] { return random() % 2000; });
        RunWriter run;
        run.add("Op", {out(values, shape)});
        TensorMap tensorMap = tensorMapOf(run);
        tensorMap.plane = Plane(shape, roles, slice);
        const Level level{2 + round % 2, round % 3 + 1};

        std::vector<double> expected(TileKey::kSide * TileKey::kSide);
        for (std::int64_t at = 0; at < std::ssize(values); ++at) {
            const Shape index = indexAt(shape, at);
            std::int64_t row = 0;
            std::int64_t column = 0;
            bool isShown = true;
            for (std::size_t axis = 0; axis < shape.size(); ++axis) {
                if (roles[axis] == AxisRole::Rows) {
                    row = row * shape[axis] + index[axis];
                } else if (roles[axis] == AxisRole::Columns) {
                    column = column * shape[axis] + index[axis];
                }
                isShown &= roles[axis] != AxisRole::Slice || index[axis] == slice[axis];
            }
            double& pixel = expected[Tile::pixelAt((row + column / tensorMap.plane.columns()) >> level.rows,
                                                   column % tensorMap.plane.columns() >> level.columns)];
            if (isShown) {
                pixel = std::max(pixel, values[at]);
            }
        }
        ASSERT_TRUE(must(computeTile(tensorMap, {level}, {})).values == expected) << "round " << round;
    }
}

TEST_F(Explore, StorageOrderMarksThePadding) {
    std::vector<double> lanes(32, 1);
    lanes[16] = kNan;
    StoredTensor tensor = out(lanes, {1, 2, 1, 1, 16});
    tensor.spec.format = "NC1HWC0";
    tensor.spec.logicalShape = Shape{1, 17, 1, 1};
    const TensorMap stored = tensorMapOf(tensor).inStorageOrder();
    const Tile tile = must(computeTile(stored, {}, {}));
    EXPECT_EQ(std::ranges::count(tile.marks, Tile::Filled), 17);
    EXPECT_EQ(std::ranges::count(tile.marks, Tile::Filled | Tile::Padding), 15);
    EXPECT_EQ(tile.badInRow[1], 1);
    EXPECT_THAT(elementText(must(worstElementIn(stored, {{0, 2}, {0, 16}}, {})).value()),
                testing::StartsWith("[0, 16, 0, 0] = NaN   bits 0x7e00"));
}

TEST_F(Explore, SearchesBothWaysAndGoesRound) {
    std::vector<double> values(300'000, 1);
    values[5] = kNan;
    values[299'000] = kNan;
    values[200'000] = -3;
    const TensorMap tensorMap = tensorMapOf(out(values));
    const auto find = [&](SearchTarget target, std::optional<std::int64_t> from, SearchDirection direction) {
        return must(findElement(tensorMap.tensor(), target, from, direction, {}));
    };
    EXPECT_EQ(find(SearchTarget::NaN, {}, SearchDirection::Forward), 5);
    EXPECT_EQ(find(SearchTarget::NaN, 5, SearchDirection::Forward), 299'000);
    EXPECT_EQ(find(SearchTarget::NaN, 299'000, SearchDirection::Forward), 5);
    EXPECT_EQ(find(SearchTarget::NaN, 5, SearchDirection::Backward), 299'000);
    EXPECT_EQ(find(SearchTarget::Minimum, {}, SearchDirection::Backward), 200'000);
    EXPECT_EQ(find(SearchTarget::Inf, {}, SearchDirection::Forward), std::nullopt);
    EXPECT_EQ(must(findOutside(tensorMap.tensor(), {-2, 1}, {})), 200'000);
    EXPECT_EQ(must(findOutside(tensorMap.tensor(), {-3, 1}, {})), std::nullopt);
}

TEST_F(Explore, MeasuresAPairFromTwoDumps) {
    RunWriter other;
    other.add("Op", {out({3, 3, 3, 5})});
    const TensorMap reference = tensorMapOf(other);
    const TensorMap subject = tensorMapOf(out({3, 4, 3, 8}));
    const PairRequest request{.rules = {{0.5, 0}}, .scalesTolerance = true};
    const PairMeasurements measured =
        must(valuesOf(subject.tensor()).pair(subject.tensor(), reference.tensor(), request, {}, nullptr));
    EXPECT_NEAR(measured.tolerance.absolute, 0.5 * std::sqrt((9 + 9 + 9 + 25) / 4.0), 1e-6);
    EXPECT_EQ(measured.difference.dd, 1 + 9);
    EXPECT_EQ(measured.worst, 3);
    EXPECT_THAT(must(valuesOf(subject.tensor()).elements(subject.tensor(), {1, 3})).values(),
                testing::ElementsAre(4, 3));
}

TEST_F(Explore, CopiesIntegersExactly) {
    const TensorMap tensorMap = tensorMapOf({Direction::Output,
                                             {.type = ElementType::Int64, .shape = Shape{2, 2}},
                                             bytesOf<std::int64_t>({9007199254740993, -1, 0, 7})});
    EXPECT_EQ(must(cellsAsText(tensorMap, {{0, 2}, {0, 2}}, ',', false, {})), "9007199254740993,-1\n0,7\n");
    EXPECT_EQ(must(cellsAsText(tensorMap, {{1, 2}, {1, 2}}, ',', true, {})), "0x0000000000000007\n");
}

TEST_F(Explore, TriesACastAtTheEdgesOfRounding) {
    const TensorMap tensorMap =
        tensorMapOf(floats(Direction::Output, {65519, 65520, -70000, 0, 0x1p-25F, 0x1.1p-25F, INFINITY, 1}));
    const CastOutcome plain = must(tryCast(tensorMap.tensor(), ElementType::Float16, 1, {}));
    EXPECT_EQ(plain.overflowing, 2);
    EXPECT_EQ(plain.flushed, 1);
    EXPECT_EQ(castText(must(tryCast(tensorMap.tensor(), ElementType::Float16, 65536, {}))),
              "Of the finite elements, 50% would overflow, and 0% flush to zero");

    const Histogram powers = must(magnitudesOf(tensorMap.tensor(), {}));
    EXPECT_EQ(powers.low, -25);
    EXPECT_EQ(powers.bins.front(), 2);
    EXPECT_EQ(std::reduce(powers.bins.begin(), powers.bins.end()), 6);
}

} // namespace
} // namespace dumpscope::test
