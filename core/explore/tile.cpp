#include "core/explore/tile.h"

#include "core/base/text.h"

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::int64_t kSide = TileKey::kSide;
constexpr std::int64_t kMostCellsAsText = std::int64_t{1} << 24;

/// Judges by one cell of each pixel, which moves from row to row so that it cannot fall in step with the blocks.
void markPadding(const TensorMap& tensorMap, const TileKey& key, Tile& tile) {
    const CellRange cells = key.cells();
    for (std::int64_t pixel = 0; pixel < kSide * kSide; ++pixel) {
        if ((tile.marks[pixel] & Tile::Filled) != 0) {
            const std::int64_t row = cells.rows.begin + (pixel / kSide << key.level.rows);
            const std::int64_t column =
                std::min(tensorMap.plane.columns() - 1, cells.columns.begin + (pixel % kSide << key.level.columns) +
                                                            pixel / kSide % (std::int64_t{1} << key.level.columns));
            const std::vector<Region> regions = tensorMap.plane.regionsOf({{row, row + 1}, {column, column + 1}});
            if (!regions.empty() && !tensorMap.logicalIndex(indexIn(regions.front(), 0))) {
                tile.marks[pixel] |= Tile::Padding;
            }
        }
    }
}

} // namespace

Result<Tile> computeTile(const TensorMap& tensorMap, const TileKey& key, const Job& job) {
    ASSIGN_OR_RETURN(Tile tile, valuesOf(tensorMap.tensor()).tile(tensorMap.request(), key, job));
    if (tensorMap.storedForm && !tensorMap.plane.isReduced()) {
        markPadding(tensorMap, key, tile);
    }
    return tile;
}

Result<Tile> sampleTile(const TensorMap& tensorMap, const TileKey& key, const Job& job) {
    return valuesOf(tensorMap.tensor()).sampledTile(tensorMap.request(), key, job);
}

Result<std::string> cellsAsText(const TensorMap& tensorMap, const CellRange& cells, char separator, bool inHex,
                                const Job& job) {
    if (cells.rows.size() * cells.columns.size() > kMostCellsAsText) {
        return fail(Message("more than {} cells are too many for text; take a slice, or save as .npy",
                            countText(kMostCellsAsText)));
    }
    std::vector<std::string> lines(cells.rows.size());
    for (const TileKey& key : tilesOver(cells, {})) {
        ASSIGN_OR_RETURN(const Tile tile, computeTile(tensorMap, key, job));
        const auto [rows, columns] = key.cells();
        for (std::int64_t row = std::max(rows.begin, cells.rows.begin); row < std::min(rows.end, cells.rows.end);
             ++row) {
            std::string& line = lines[row - cells.rows.begin];
            for (std::int64_t column = std::max(columns.begin, cells.columns.begin);
                 column < std::min(columns.end, cells.columns.end); ++column) {
                const std::size_t pixel = Tile::pixelAt(row - rows.begin, column - columns.begin);
                if (column > cells.columns.begin) {
                    line += separator;
                }
                if ((tile.marks[pixel] & Tile::Filled) != 0) {
                    line += tile.text(pixel, inHex, true);
                }
            }
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text.append(line).push_back('\n');
    }
    return text;
}

} // namespace dumpscope
