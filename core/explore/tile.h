#pragma once

#include "core/explore/tensor_map.h"

namespace dumpscope {

/// A pixel of a tile covers 2^rows by 2^columns cells.
struct Level {
    int rows = 0;
    int columns = 0;

    auto operator<=>(const Level&) const = default;
};

struct TileKey {
    static constexpr std::int64_t kSide = 256;

    Level level;
    std::int64_t row = 0;
    std::int64_t column = 0;

    CellRange cells() const;
    auto operator<=>(const TileKey&) const = default;
};

/// The tiles that cover these cells, row by row.
std::vector<TileKey> tilesOver(const CellRange& cells, Level level);

/// A square of a map. Each pixel holds the most alarming of its elements, so that no bad value is averaged away.
struct Tile {
    enum Mark : std::uint8_t { Filled = 1, Padding = 2, Highlighted = 4 };

    static std::size_t pixelAt(std::int64_t row, std::int64_t column) { return row * TileKey::kSide + column; }
    /// Of a pixel that is filled.
    std::string text(std::size_t pixel, bool inHex, bool exact = false) const;

    std::vector<double> values;
    std::vector<std::uint8_t> marks;
    /// The NaN, infinite and saturated elements in each line of pixels.
    std::vector<std::uint64_t> badInRow;
    std::vector<std::uint64_t> badInColumn;
    double largestFinite = 0;
    /// The elements themselves, if each pixel is one.
    std::vector<std::byte> elements;
    ElementType type = ElementType::Untyped;
};

/// Reads every element under the tile, on the pool.
Result<Tile> computeTile(const TensorMap& tensorMap, const TileKey& key, const Job& job);

/// A first impression from a few elements, which may miss bad values. For planes without reduced axes.
Result<Tile> sampleTile(const TensorMap& tensorMap, const TileKey& key, const Job& job);

/// One line for each row, with exact values.
Result<std::string> cellsAsText(const TensorMap& tensorMap, const CellRange& cells, char separator, bool inHex,
                                const Job& job);

} // namespace dumpscope
