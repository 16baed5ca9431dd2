#include "core/explore/magnitudes.h"
#include "core/explore/pattern.h"
#include "core/explore/tile.h"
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
    Pattern pattern(shape, std::move(letters));
    for (std::int64_t at = 0; at < elementCount(shape); ++at) {
        if (isBad(indexAt(shape, at))) {
            pattern.add({at, at + 1});
        }
    }
    return pattern.text();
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
                row = roles[axis] == AxisRole::Rows ? row * shape[axis] + index[axis] : row;
                column = roles[axis] == AxisRole::Columns ? column * shape[axis] + index[axis] : column;
                isShown &= roles[axis] != AxisRole::Slice || index[axis] == slice[axis];
            }
            double& pixel = expected[Tile::pixelAt((row + column / tensorMap.plane.columns()) >> level.rows,
                                                   column % tensorMap.plane.columns() >> level.columns)];
            pixel = isShown ? std::max(pixel, values[at]) : pixel;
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
    EXPECT_THAT(must(worstElementIn(stored, {{0, 2}, {0, 16}}, {})).value().text,
                testing::StartsWith("[0, 16, 0, 0] = NaN   bits 0x7e00"));
}

TEST_F(Explore, SearchesBothWaysAndGoesRound) {
    std::vector<double> values(300'000, 1);
    values[5] = values[299'000] = kNan;
    values[200'000] = -3;
    const TensorMap tensorMap = tensorMapOf(out(values));
    const auto find = [&](Sought sought, std::optional<std::int64_t> from, SearchDirection direction) {
        return must(findElement(tensorMap.tensor(), sought, from, direction, {}));
    };
    EXPECT_EQ(find(Sought::NaN, {}, SearchDirection::Forward), 5);
    EXPECT_EQ(find(Sought::NaN, 5, SearchDirection::Forward), 299'000);
    EXPECT_EQ(find(Sought::NaN, 299'000, SearchDirection::Forward), 5);
    EXPECT_EQ(find(Sought::NaN, 5, SearchDirection::Backward), 299'000);
    EXPECT_EQ(find(Sought::Minimum, {}, SearchDirection::Backward), 200'000);
    EXPECT_EQ(find(Sought::Inf, {}, SearchDirection::Forward), std::nullopt);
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
    EXPECT_EQ(must(tryCast(tensorMap.tensor(), ElementType::Float16, 65536, {})).text(),
              "Of the finite elements, 50% would overflow, and none flush to zero");

    const Histogram powers = must(magnitudesOf(tensorMap.tensor(), {}));
    EXPECT_EQ(powers.low, -25);
    EXPECT_EQ(powers.bins.front(), 2);
    EXPECT_EQ(std::reduce(powers.bins.begin(), powers.bins.end()), 6);
}

} // namespace
} // namespace dumpscope::test
