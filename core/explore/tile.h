#pragma once

#include "core/explore/tensor_map.h"
#include "core/tensor/tile.h"

namespace dumpscope {

/// Reads every element under the tile.
Result<Tile> computeTile(const TensorMap& tensorMap, const TileKey& key, const Job& job);

/// A preview from a few elements, which may miss bad values. For planes without reduced axes.
Result<Tile> sampleTile(const TensorMap& tensorMap, const TileKey& key, const Job& job);

/// One line for each row, with exact values.
Result<std::string> cellsAsText(const TensorMap& tensorMap, const CellRange& cells, char separator, bool inHex,
                                const Job& job);

} // namespace dumpscope
