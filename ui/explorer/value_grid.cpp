#include "ui/explorer/value_grid.h"

#include "core/explore/rulers.h"
#include "core/report/axis_text.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include <algorithm>

namespace dumpscope::ui {
namespace {

constexpr int kRowHeaderWidth = 140;

int toInt(std::int64_t value) {
    return static_cast<int>(std::clamp<std::int64_t>(value, 0, std::numeric_limits<int>::max()));
}

bool isWithin(std::int64_t number, Range range) {
    return number >= range.begin && number < range.end;
}

/// The indices of the axes that run along rows, or along columns.
QString headerOf(const Plane& plane, AxisRole role, std::int64_t number) {
    if (plane.isWrapped()) {
        return role == AxisRole::Rows ? QString::number(number * plane.columns()) : QString("+%1").arg(number);
    }
    QStringList indices;
    for (const Ruler& ruler : rulersOf(plane, role)) {
        indices << QString::number(number / ruler.lines % ruler.extent);
    }
    return indices.join(", ");
}

} // namespace

ValueGrid::ValueGrid() {
    setAccessibleName(tr("Values"));
    setFrameShape(QFrame::NoFrame);
    connect(&m_tiles, &TileStore::changed, viewport(), qOverload<>(&QWidget::update));
}

void ValueGrid::setTensorMap(std::shared_ptr<const TensorMap> tensorMap) {
    m_current = {};
    m_anchor = {};
    m_tiles.setTensorMap(std::move(tensorMap));
    fitScrollBars();
}

void ValueGrid::setAxisNames(AxisNames names) {
    m_names = std::move(names);
    viewport()->update();
}

void ValueGrid::setHex(bool inHex) {
    m_inHex = inHex;
    fitScrollBars();
    viewport()->update();
}

void ValueGrid::setCurrentCell(CellPosition cell) {
    if (cell != m_current) {
        m_anchor = cell;
    }
    m_current = cell;
    const auto follow = [](QScrollBar* bar, std::int64_t at, std::int64_t count) {
        if (at < bar->value() || at >= bar->value() + count) {
            bar->setValue(toInt(at - count / 2));
        }
    };
    follow(verticalScrollBar(), cell.row, page().row);
    follow(horizontalScrollBar(), cell.column, page().column);
    viewport()->update();
}

CellRange ValueGrid::selection() const {
    const auto between = [](std::int64_t a, std::int64_t b) { return Range{std::min(a, b), std::max(a, b) + 1}; };
    return {between(m_anchor.row, m_current.row), between(m_anchor.column, m_current.column)};
}

QSize ValueGrid::cellSize() const {
    const ElementTraits& type = traits(m_tiles.tensorMap() ? m_tiles.tensorMap()->form().type() : ElementType::Float32);
    int digits = 12;
    if (type.kind == ElementKind::Complex) {
        digits = 34;
    } else if (type.bits == 64 && (m_inHex || !type.isFloating())) {
        digits = 21;
    }
    return {fontMetrics().horizontalAdvance('0') * digits + 4, fontMetrics().height() + 5};
}

CellPosition ValueGrid::firstCell() const {
    return {verticalScrollBar()->value(), horizontalScrollBar()->value()};
}

CellPosition ValueGrid::page() const {
    return {std::max(viewport()->height() / cellSize().height() - 1, 1),
            std::max((viewport()->width() - kRowHeaderWidth) / cellSize().width(), 1)};
}

CellPosition ValueGrid::cellAt(QPoint point) const {
    return {firstCell().row + point.y() / cellSize().height() - 1,
            firstCell().column + (point.x() - kRowHeaderWidth) / cellSize().width()};
}

QRect ValueGrid::rectOf(CellPosition cell) const {
    return {QPoint(kRowHeaderWidth + toInt(cell.column - firstCell().column) * cellSize().width(),
                   toInt(cell.row - firstCell().row + 1) * cellSize().height()),
            cellSize()};
}

void ValueGrid::moveTo(CellPosition cell, bool extends) {
    if (const auto& tensorMap = m_tiles.tensorMap()) {
        m_current = {std::clamp<std::int64_t>(cell.row, 0, tensorMap->plane.rows() - 1),
                     std::clamp<std::int64_t>(cell.column, 0, tensorMap->plane.columns() - 1)};
        if (!extends) {
            m_anchor = m_current;
        }
        setCurrentCell(m_current);
        Q_EMIT chosen(singleCell(m_current));
    }
}

void ValueGrid::fitScrollBars() {
    const Plane plane = m_tiles.tensorMap() ? m_tiles.tensorMap()->plane : Plane();
    verticalScrollBar()->setRange(0, toInt(plane.rows() - page().row));
    verticalScrollBar()->setPageStep(toInt(page().row));
    horizontalScrollBar()->setRange(0, toInt(plane.columns() - page().column));
    horizontalScrollBar()->setPageStep(toInt(page().column));
}

void ValueGrid::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().surface);
    if (!m_tiles.tensorMap()) {
        return;
    }
    const Plane& plane = m_tiles.tensorMap()->plane;
    const CellPosition first = firstCell();
    const CellRange shown{{first.row, std::min(first.row + page().row + 1, plane.rows())},
                          {first.column, std::min(first.column + page().column + 1, plane.columns())}};
    m_tiles.want(tilesOver(shown, {}));
    painter.setPen(theme().dim);
    QStringList titles;
    for (const Ruler& ruler : rulersOf(plane, AxisRole::Rows)) {
        titles << toQt(axisTitle(m_names, ruler.axis));
    }
    if (const QString corner = titles.join(", "); fontMetrics().horizontalAdvance(corner) <= kRowHeaderWidth - 10) {
        painter.drawText(QRect(0, 0, kRowHeaderWidth - 8, cellSize().height()), Qt::AlignRight | Qt::AlignVCenter,
                         corner);
    }
    for (std::int64_t column = shown.columns.begin; column < shown.columns.end; ++column) {
        painter.drawText(rectOf({first.row - 1, column}).adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter,
                         headerOf(plane, AxisRole::Columns, column));
    }
    for (std::int64_t row = shown.rows.begin; row < shown.rows.end; ++row) {
        const QRect line = rectOf({row, first.column});
        painter.fillRect(0, line.top(), viewport()->width(), 1, theme().line);
        painter.setPen(theme().dim);
        painter.drawText(QRect(0, line.top(), kRowHeaderWidth - 8, line.height()), Qt::AlignRight | Qt::AlignVCenter,
                         headerOf(plane, AxisRole::Rows, row));
        for (std::int64_t column = shown.columns.begin; column < shown.columns.end; ++column) {
            paintCell(painter, {row, column});
        }
    }
}

void ValueGrid::paintCell(QPainter& painter, CellPosition cell) const {
    const auto entry = m_tiles.entries().find({{}, cell.row / TileKey::kSide, cell.column / TileKey::kSide});
    const std::size_t pixel = Tile::pixelAt(cell.row % TileKey::kSide, cell.column % TileKey::kSide);
    if (entry == m_tiles.entries().end() || (entry->second.tile->marks[pixel] & Tile::Filled) == 0) {
        return;
    }
    const Tile& tile = *entry->second.tile;
    const QRect rect = rectOf(cell);
    if (const auto [rows, columns] = selection(); isWithin(cell.row, rows) && isWithin(cell.column, columns)) {
        painter.fillRect(rect, theme().selection);
    }
    const Health health = healthOf(tile.values[pixel], m_tiles.colors().limits);
    if ((tile.marks[pixel] & Tile::Padding) != 0) {
        painter.setPen(theme().faint);
    } else {
        painter.setPen(isBad(health) ? theme().colorOf(health) : theme().text);
    }
    painter.drawText(rect.adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter, toQt(tile.text(pixel, m_inHex)));
}

void ValueGrid::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBars();
}

void ValueGrid::keyPressEvent(QKeyEvent* event) {
    const std::map<int, CellPosition> moves{{Qt::Key_Left, {0, -1}},
                                            {Qt::Key_Right, {0, 1}},
                                            {Qt::Key_Up, {-1, 0}},
                                            {Qt::Key_Down, {1, 0}},
                                            {Qt::Key_PageUp, {-page().row, 0}},
                                            {Qt::Key_PageDown, {page().row, 0}},
                                            {Qt::Key_Home, {0, -kMaxElements}},
                                            {Qt::Key_End, {0, kMaxElements}}};
    if (const auto move = moves.find(event->key()); move != moves.end()) {
        moveTo({m_current.row + move->second.row, m_current.column + move->second.column},
               event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (event->matches(QKeySequence::SelectAll)) {
        m_anchor = {};
        moveTo({kMaxElements, kMaxElements}, true);
    } else if (event->matches(QKeySequence::Copy)) {
        Q_EMIT copyRequested();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void ValueGrid::mousePressEvent(QMouseEvent* event) {
    moveTo(cellAt(event->pos()), event->modifiers().testFlag(Qt::ShiftModifier));
}

void ValueGrid::mouseMoveEvent(QMouseEvent* event) {
    moveTo(cellAt(event->pos()), true);
}

} // namespace dumpscope::ui
