#include "core/explore/tile.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/tensor/block_walk.h"
#include "core/tensor/float_codec.h"
#include "core/tensor/kernels/fold.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dumpscope {
namespace {

constexpr std::int64_t kSide = TileKey::kSide;
constexpr std::int64_t kMostCellsAsText = std::int64_t{1} << 24;

Tile emptyTile() {
    return {std::vector<double>(kSide * kSide), std::vector<std::uint8_t>(kSide * kSide),
            std::vector<std::uint64_t>(kSide), std::vector<std::uint64_t>(kSide)};
}

Tile finished(Tile tile) {
    for (const double value : tile.values) {
        tile.largestFinite = std::isfinite(value) ? std::max(tile.largestFinite, std::abs(value)) : tile.largestFinite;
    }
    return tile;
}

/// Elements that follow each other in a block, and the cells that they fall into, counted row by row.
struct Run {
    std::size_t at;
    std::int64_t size;
    std::int64_t cell;
    std::int64_t cellStride;
};

template <class Visit>
void forEachRunOf(const Plane& plane, const Region& block, Visit visit) {
    Run run{0, 1, 0, 1};
    std::size_t outerAxes = block.size();
    for (; outerAxes > 0; --outerAxes) {
        const std::int64_t size = block[outerAxes - 1].size();
        if (run.size == 1) {
            run.cellStride = size == 1 ? 1 : plane.cellStride(outerAxes - 1);
        } else if (size > 1 && plane.cellStride(outerAxes - 1) != run.size * run.cellStride) {
            break;
        }
        run.size *= size;
    }
    Shape index = indexIn(block, 0);
    for (const auto count = static_cast<std::size_t>(elementCount(block)); run.at < count; run.at += run.size) {
        const CellPosition first = plane.cellOf(index);
        run.cell = first.row * plane.columns() + first.column;
        visit(run);
        for (std::size_t axis = outerAxes; axis-- > 0;) {
            if (++index[axis] < block[axis].end) {
                break;
            }
            index[axis] = block[axis].begin;
        }
    }
}

/// Works on the bits of floats of one type. Rows under the same pixels are first folded onto one line, by vector code.
template <class Bits>
class TileMaker {
public:
    TileMaker(const TensorMap& tensorMap, const OpenTensorMap& open, const TileKey& key, ElementType type)
        : m_tensorMap(tensorMap), m_open(open), m_level(key.level), m_cells(key.cells()), m_type(type) {
        const ElementTraits& limits = traits(tensorMap.form().originalType());
        m_firstBad = severityOf(bitsOf(limits.isFloating() && !tensorMap.subtracted ? limits.largest : INFINITY));
        if (m_level == Level() && tensorMap.showsElements()) {
            m_tile.type = tensorMap.form().type();
            m_tile.elements.resize(kSide * kSide * traits(m_tile.type).bytes());
        }
    }

    Result<Tile> make(const Job& job) {
        const auto addShare = [&](NoPart& /*part*/, const Region& share) -> Result<> {
            Line line;
            for (const Region& block : m_open.split({share}, kBlockBytes)) {
                RETURN_IF_ERROR(job.stopped() ? cancelled() : addBlock(block, line));
            }
            flush(line);
            return {};
        };
        RETURN_IF_ERROR(
            mergeOverRegions(m_open.split(m_tensorMap.plane.regionsOf(m_cells), kShareBytes), NoPart(), addShare));
        std::ranges::transform(m_worst, m_worst.begin(), [](Bits severity) { return std::rotr(severity, 1); });
        widen({m_type, std::as_bytes(std::span(m_worst))}, m_tile.values.data());
        return finished(std::move(m_tile));
    }

private:
    struct Line {
        CellPosition start;
        std::vector<Bits> worst;
    };

    Bits bitsOf(double value) const {
        if constexpr (sizeof(Bits) == 2) {
            return m_type == ElementType::Float16 ? encodeFloat16(value) : encodeBFloat16(static_cast<float>(value));
        } else {
            return std::bit_cast<Bits>(static_cast<std::conditional_t<sizeof(Bits) == 4, float, double>>(value));
        }
    }

    CellPosition positionOfCell(std::int64_t cell) const {
        return {cell / m_tensorMap.plane.columns() - m_cells.rows.begin,
                cell % m_tensorMap.plane.columns() - m_cells.columns.begin};
    }

    std::size_t pixelOf(CellPosition cell) const {
        return Tile::pixelAt(cell.row >> m_level.rows, cell.column >> m_level.columns);
    }

    Result<> addBlock(const Region& block, Line& line) {
        if (!m_tile.elements.empty()) {
            RETURN_IF_ERROR(keepElements(block));
        }
        std::span<const Bits> floats;
        if constexpr (sizeof(Bits) == sizeof(double)) {
            ASSIGN_OR_RETURN(const std::span<double> values, m_open.values(block));
            floats = {reinterpret_cast<const Bits*>(values.data()), values.size()};
            highlight(block, values);
        } else {
            ASSIGN_OR_RETURN(const Elements elements, threadReader().readLogical(m_open.source(), block));
            floats = {reinterpret_cast<const Bits*>(elements.bytes.data()), elements.size()};
        }
        forEachRunOf(m_tensorMap.plane, block, [&](Run run) {
            for (std::int64_t done = 0; done < run.size;) {
                const CellPosition start = positionOfCell(run.cell + done * run.cellStride);
                const std::int64_t room = m_tensorMap.plane.columns() - m_cells.columns.begin - start.column;
                const std::int64_t size = run.cellStride == 1 ? std::min(run.size - done, room) : 1;
                addRow(start, floats.subspan(run.at + done, size), line);
                done += size;
            }
        });
        return {};
    }

    void addRow(CellPosition start, std::span<const Bits> floats, Line& line) {
        if (start.column != line.start.column || pixelOf(start) != pixelOf(line.start) ||
            floats.size() != line.worst.size()) {
            flush(line);
            line.start = start;
            line.worst.assign(floats.size(), 0);
        }
        if (foldSeverities(floats, line.worst.data()) >= m_firstBad) {
            forEachPixel(start, floats, [&](std::size_t pixel, std::span<const Bits> part) {
                const auto isBadBits = [firstBad = m_firstBad](Bits bits) { return severityOf(bits) >= firstBad; };
                if (const auto bad = static_cast<std::uint64_t>(std::ranges::count_if(part, isBadBits))) {
                    std::atomic_ref(m_tile.badInRow[pixel / kSide]) += bad;
                    std::atomic_ref(m_tile.badInColumn[pixel % kSide]) += bad;
                }
            });
        }
    }

    template <class Visit>
    void forEachPixel(CellPosition start, std::span<const Bits> row, Visit visit) const {
        const std::size_t width = std::size_t{1} << m_level.columns;
        std::size_t size = width - static_cast<std::size_t>(start.column) % width;
        for (std::size_t pixel = pixelOf(start); !row.empty(); ++pixel, size = width) {
            size = std::min(size, row.size());
            visit(pixel, row.first(size));
            row = row.subspan(size);
        }
    }

    void flush(const Line& line) {
        forEachPixel(line.start, line.worst, [&](std::size_t pixel, std::span<const Bits> part) {
            const Bits worst =
                std::accumulate(part.begin(), part.end(), Bits(), [](Bits a, Bits b) { return std::max(a, b); });
            const std::atomic_ref shared(m_worst[pixel]);
            for (Bits seen = shared.load(); seen < worst && !shared.compare_exchange_weak(seen, worst);) {
            }
            mark(pixel, Tile::Filled);
        });
    }

    void mark(std::size_t pixel, Tile::Mark flag) {
        if (const std::atomic_ref marks(m_tile.marks[pixel]); (marks.load() & flag) == 0) {
            marks |= flag;
        }
    }

    void highlight(const Region& block, std::span<const double> values) {
        forEachRunOf(m_tensorMap.plane, block, [&](Run run) {
            for (std::int64_t i = 0; m_tensorMap.highlight && i < run.size; ++i) {
                if (values[run.at + i] >= m_tensorMap.highlight->low &&
                    values[run.at + i] <= m_tensorMap.highlight->high) {
                    mark(pixelOf(positionOfCell(run.cell + i * run.cellStride)), Tile::Highlighted);
                }
            }
        });
    }

    Result<> keepElements(const Region& block) {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readLogical(m_open.source(), block));
        forEachRunOf(m_tensorMap.plane, block, [&](Run run) {
            for (std::int64_t i = 0; i < run.size; ++i) {
                const Bytes element = elements.part(run.at + i, 1).bytes;
                const std::size_t pixel = pixelOf(positionOfCell(run.cell + i * run.cellStride));
                std::ranges::copy(element, &m_tile.elements[pixel * element.size()]);
            }
        });
        return {};
    }

    const TensorMap& m_tensorMap;
    const OpenTensorMap& m_open;
    Level m_level;
    CellRange m_cells;
    ElementType m_type;
    Bits m_firstBad;
    std::vector<Bits> m_worst = std::vector<Bits>(kSide * kSide);
    Tile m_tile = emptyTile();
};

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

CellRange TileKey::cells() const {
    return {{row * kSide << level.rows, (row + 1) * kSide << level.rows},
            {column * kSide << level.columns, (column + 1) * kSide << level.columns}};
}

std::vector<TileKey> tilesOver(const CellRange& cells, Level level) {
    std::vector<TileKey> keys;
    const std::int64_t height = kSide << level.rows;
    const std::int64_t width = kSide << level.columns;
    for (std::int64_t row = cells.rows.begin / height; row * height < cells.rows.end; ++row) {
        for (std::int64_t column = cells.columns.begin / width; column * width < cells.columns.end; ++column) {
            keys.push_back({level, row, column});
        }
    }
    return keys;
}

std::string Tile::text(std::size_t pixel, bool inHex, bool exact) const {
    if (elements.empty()) {
        return exact ? exactText(values[pixel]) : shortText(values[pixel]);
    }
    return inHex ? bitsText({type, elements}, pixel) : valueText({type, elements}, pixel, exact);
}

Result<Tile> computeTile(const TensorMap& tensorMap, const TileKey& key, const Job& job) {
    using enum ElementType;
    ASSIGN_OR_RETURN(const OpenTensorMap open, OpenTensorMap::open(tensorMap));
    const ElementType type = tensorMap.subtracted || tensorMap.highlight ? Float64 : tensorMap.form().type();
    Result<Tile> tile = type == Float16 || type == BFloat16
                            ? TileMaker<std::uint16_t>(tensorMap, open, key, type).make(job)
                        : type == Float32 ? TileMaker<std::uint32_t>(tensorMap, open, key, type).make(job)
                                          : TileMaker<std::uint64_t>(tensorMap, open, key, Float64).make(job);
    if (tile && tensorMap.storedForm && !tensorMap.plane.isReduced()) {
        markPadding(tensorMap, key, *tile);
    }
    return tile;
}

Result<Tile> sampleTile(const TensorMap& tensorMap, const TileKey& key, const Job& job) {
    constexpr std::int64_t kPatch = 4;
    ASSIGN_OR_RETURN(const OpenTensorMap open, OpenTensorMap::open(tensorMap));
    Tile tile = emptyTile();
    const CellRange cells = key.cells();
    for (std::int64_t y = 0; y < kSide && !job.stopped(); y += kPatch) {
        for (std::int64_t x = 0; x < kSide; x += kPatch) {
            const std::int64_t row = cells.rows.begin + (y << key.level.rows);
            const std::int64_t column = cells.columns.begin + (x << key.level.columns);
            for (const Region& one : tensorMap.plane.regionsOf({{row, row + 1}, {column, column + 1}})) {
                ASSIGN_OR_RETURN(const std::span<double> value, open.values(one));
                for (std::int64_t line = y; line < y + kPatch; ++line) {
                    std::fill_n(&tile.values[Tile::pixelAt(line, x)], kPatch, value.front());
                    std::fill_n(&tile.marks[Tile::pixelAt(line, x)], kPatch, Tile::Filled);
                }
            }
        }
    }
    return job.stopped() ? cancelled() : Result<Tile>(finished(std::move(tile)));
}

Result<std::string> cellsAsText(const TensorMap& tensorMap, const CellRange& cells, char separator, bool inHex,
                                const Job& job) {
    if (cells.rows.size() * cells.columns.size() > kMostCellsAsText) {
        return fail(translated("more than ") + countText(kMostCellsAsText) +
                    translated(" cells do not go into text; take a slice, or save .npy"));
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
                line.append(column > cells.columns.begin ? 1 : 0, separator);
                line += (tile.marks[pixel] & Tile::Filled) != 0 ? tile.text(pixel, inHex, true) : "";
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
