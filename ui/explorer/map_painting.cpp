#include "ui/explorer/map_view.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace dumpscope::ui {
namespace {

constexpr std::int64_t kSide = TileKey::kSide;
constexpr int kFarthestStandIn = 4;
constexpr double kStripWidth = 16;
constexpr std::size_t kMostRings = 12;
constexpr QSizeF kSmallestCellWithText{50, 13};

/// Whether tiles of another level are worth showing while those of the wanted one are read.
bool canStandIn(Level level, Level wanted) {
    return level != wanted && std::abs(level.rows - wanted.rows) <= kFarthestStandIn &&
           std::abs(level.columns - wanted.columns) <= kFarthestStandIn;
}

/// The pixels of a tile that lie on these cells.
CellRange pixelsOn(const TileKey& key, const CellRange& cells) {
    const auto along = [](Range own, Range wanted, int level) {
        return Range{std::max<std::int64_t>(wanted.begin - own.begin, 0) >> level,
                     std::min(divideUp(wanted.end - own.begin, std::int64_t{1} << level), kSide)};
    };
    return {along(key.cells().rows, cells.rows, key.level.rows),
            along(key.cells().columns, cells.columns, key.level.columns)};
}

CellRange cellsUnder(const TileKey& key, const CellRange& pixels) {
    const auto along = [](std::int64_t first, Range range, int level) {
        return Range{first + (range.begin << level), first + (range.end << level)};
    };
    return {along(key.cells().rows.begin, pixels.rows, key.level.rows),
            along(key.cells().columns.begin, pixels.columns, key.level.columns)};
}

} // namespace

void MapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), theme().surface);
    if (!m_tiles.tensorMap() || !m_tiles.failure().isEmpty()) {
        paintPlaceholder(this, m_tiles.tensorMap() ? m_tiles.failure() : m_message);
        return;
    }
    QPainter painter(this);
    const Level shown = level();
    const std::vector<TileKey> keys = tilesOver(visibleCells(), shown);
    const bool isExact = m_tiles.want(keys);
    painter.setClipRect(area());
    for (const auto& [key, entry] : m_tiles.entries()) {
        if (!isExact && canStandIn(key.level, shown)) {
            paintTile(painter, key);
        }
    }
    std::vector<TileKey> present;
    std::ranges::copy_if(keys, std::back_inserter(present),
                         [&](const TileKey& key) { return m_tiles.entries().contains(key); });
    for (const TileKey& key : present) {
        paintTile(painter, key);
    }
    const MapGeometry geometry{.picture = rectOf(visibleCells()).intersected(area()),
                               .origin = rectOf({}).topLeft(),
                               .cellSize = cellSize(),
                               .visible = visibleCells()};
    m_rulers->paintSeparators(painter, geometry);
    painter.setClipRect(area().adjusted(-6, -6, 6, 6));
    for (const TileKey& key : present) {
        paintMarks(painter, key, *m_tiles.entries().at(key).tile);
    }
    if (m_current) {
        const QRectF cell = rectOf(singleCell(*m_current));
        const QRectF frame = cell.united(QRectF(cell.center() - QPointF(4, 4), QSizeF(8, 8)));
        painter.setPen(QPen(theme().surface, 4));
        painter.drawRect(frame);
        painter.setPen(QPen(theme().text, 2));
        painter.drawRect(frame);
    }
    painter.setClipping(false);
    paintStrips(painter, present);
    m_rulers->paint(painter, geometry);
    paintLegend(painter, isExact);
}

void MapView::paintTile(QPainter& painter, const TileKey& key) {
    if (const CellRange pixels = pixelsOn(key, visibleCells()); pixels.rows.size() > 0 && pixels.columns.size() > 0) {
        const QRectF target = rectOf(cellsUnder(key, pixels));
        painter.fillRect(target, theme().surface);
        painter.drawImage(target, m_tiles.imageOf(key),
                          QRect(static_cast<int>(pixels.columns.begin), static_cast<int>(pixels.rows.begin),
                                static_cast<int>(pixels.columns.size()), static_cast<int>(pixels.rows.size())));
    }
}

void MapView::paintMarks(QPainter& painter, const TileKey& key, const Tile& tile) const {
    const CellRange pixels = pixelsOn(key, visibleCells());
    const MapColors colors = m_tiles.colors();
    const QSizeF size = cellSize();
    const bool hasText =
        size.width() >= kSmallestCellWithText.width() && size.height() >= kSmallestCellWithText.height();
    const auto rectAt = [&](std::int64_t row, Range columns) {
        return rectOf(cellsUnder(key, {{row, row + 1}, columns}));
    };
    std::vector<std::pair<QPointF, QRgb>> rings;
    for (std::int64_t row = pixels.rows.begin; row < pixels.rows.end; ++row) {
        const bool mayGetRings = tile.badInRow[row] > 0 && rings.size() <= kMostRings;
        const bool mayHavePadding = static_cast<bool>(m_tiles.tensorMap()->storedForm);
        if (!hasText && !mayHavePadding && !mayGetRings) {
            continue;
        }
        for (std::int64_t column = pixels.columns.begin; column < pixels.columns.end; ++column) {
            const std::size_t pixel = Tile::pixelAt(row, column);
            if ((tile.marks[pixel] & Tile::Padding) != 0) {
                painter.fillRect(rectAt(row, {column, column + 1}), QBrush(theme().faint, Qt::BDiagPattern));
            }
            if (hasText && (tile.marks[pixel] & Tile::Filled) != 0) {
                const QString text = toQt(tile.text(pixel, false));
                const bool fits = fontMetrics().horizontalAdvance(text) < size.width() - 4;
                painter.setPen(inkOn(colors.of(tile, pixel)));
                painter.drawText(rectAt(row, {column, column + 1}), Qt::AlignCenter,
                                 fits ? text : QString::number(tile.values[pixel], 'g', 2));
            } else if (isBad(healthOf(tile.values[pixel], colors.limits))) {
                rings.emplace_back(rectAt(row, {column, column + 1}).center(), colors.of(tile, pixel));
            }
        }
    }
    // A few bad pixels are easy to miss.
    if (rings.size() <= kMostRings && std::min(size.width(), size.height()) < 4) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        for (const auto& [centre, color] : rings) {
            painter.setPen(QPen(QColor(color), 2));
            painter.drawEllipse(centre, 6, 6);
        }
        painter.restore();
    }
}

void MapView::paintStrips(QPainter& painter, const std::vector<TileKey>& keys) {
    const QRectF picture = rectOf(visibleCells()).intersected(area());
    m_bars.clear();
    for (const bool ofRows : {true, false}) {
        std::map<std::int64_t, std::uint64_t> counts;
        for (const TileKey& key : keys) {
            const Tile& tile = *m_tiles.entries().at(key).tile;
            const CellRange pixels = pixelsOn(key, visibleCells());
            const Range lines = ofRows ? pixels.rows : pixels.columns;
            for (std::int64_t line = lines.begin; line < lines.end; ++line) {
                if (const std::uint64_t bad = (ofRows ? tile.badInRow : tile.badInColumn)[line]) {
                    counts[(ofRows ? key.row : key.column) * kSide + line] += bad;
                }
            }
        }
        const auto most = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
        for (const auto& [line, count] : counts) {
            const double length =
                3 + (kStripWidth - 3) * static_cast<double>(count) / static_cast<double>(most->second);
            const QRectF cells = rectOf(cellsUnder({level()}, {{line, line + 1}, {line, line + 1}}));
            const QRectF bar = ofRows
                                   ? QRectF(picture.right() + 4, cells.top(), length, std::max(cells.height(), 2.0))
                                   : QRectF(cells.left(), picture.bottom() + 4, std::max(cells.width(), 2.0), length);
            painter.fillRect(bar.intersected(picture.adjusted(0, 0, ofRows ? 24 : 2, ofRows ? 2 : 24)), theme().dim);
            m_bars.emplace_back(bar, count);
        }
    }
}

void MapView::paintLegend(QPainter& painter, bool isExact) const {
    const MapColors colors = m_tiles.colors();
    QRectF free(8, height() - 22, width() - 16, 18);
    const auto write = [&](const QString& text) {
        painter.drawText(free, Qt::AlignVCenter, text);
        free.setLeft(free.left() + fontMetrics().horizontalAdvance(text) + 7);
    };
    const auto swatch = [&](double width) {
        const QRectF box(free.left(), free.top() + 4, width, 10);
        free.setLeft(box.right() + 5);
        return box;
    };
    painter.setPen(theme().dim);
    const int digits = width() > 300 ? 5 : 3;
    write((colors.scale == ColorScale::Logarithmic ? "|x|  " : "") + QString::number(colors.ends().low, 'g', digits));
    const QRectF ramp = swatch(width() > 500 ? 120 : 40);
    for (int x = 0; x < ramp.width(); ++x) {
        painter.fillRect(QRectF(ramp.left() + x, ramp.top(), 1, ramp.height()),
                         QColor(colors.at(x / (ramp.width() - 1))));
    }
    write(QString::number(colors.ends().high, 'g', digits) + "  ");
    if (!isExact) {
        write(free.width() > 240 ? tr("Still reading: bad values may be missing") : tr("Reading…"));
        return;
    }
    for (const auto& [health, name] : {std::pair<Health, QString>(Health::NaN, "NaN"),
                                       {Health::PosInf, "+Inf"},
                                       {Health::NegInf, "-Inf"},
                                       {Health::Saturated, tr("saturated")}}) {
        if (free.width() > fontMetrics().horizontalAdvance(name) + 15 && traits(colors.limits).isFloating()) {
            painter.fillRect(swatch(10), theme().colorOf(health));
            write(name + " ");
        }
    }
}

} // namespace dumpscope::ui
