#include "ui/explorer/map_view.h"

#include "ui/widgets/strings.h"
#include "ui/widgets/text.h"

#include <QKeyEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>

namespace dumpscope::ui {
namespace {

constexpr QSizeF kLargestCell{84, 30};
/// For the bars that count bad values, and below them the legend.
constexpr QMarginsF kMargins{0, 0, 22, 44};
constexpr int kNarrowestWithTitles = 240;
/// A layout can squeeze the view further, but cells must keep a size.
constexpr QSize kSmallestSize{92, 78};
constexpr QSizeF kSmallestArea{10, 10};
constexpr double kClickReach = 2;

int levelFor(double cellSize) {
    return std::max(0, static_cast<int>(std::ceil(-std::log2(cellSize))));
}

} // namespace

MapView::MapView() {
    setAccessibleName(tr("Map"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(kSmallestSize);
    connect(this, &MapView::moved, this, qOverload<>(&QWidget::update));
    connect(&m_tiles, &TileStore::changed, this, qOverload<>(&QWidget::update));
}

void MapView::setTensorMap(std::shared_ptr<const TensorMap> tensorMap, const QString& message) {
    const bool hasSameSize = tensorMap && m_tiles.tensorMap() && tensorMap->plane.rows() == plane().rows() &&
                             tensorMap->plane.columns() == plane().columns();
    if (!hasSameSize) {
        fit();
    }
    m_message = message;
    m_current.reset();
    m_bars.clear();
    m_tiles.setTensorMap(std::move(tensorMap));
    layOutRulers();
}

void MapView::setAxisNames(AxisNames names) {
    m_names = std::move(names);
    layOutRulers();
}

void MapView::layOutRulers() {
    m_rulers.reset();
    if (m_tiles.tensorMap()) {
        const bool namesFit = !m_tiles.tensorMap()->storedForm && m_names.size() == plane().shape().size();
        m_rulers.emplace(plane(), namesFit ? m_names : AxisNames(), fontMetrics(), width() < kNarrowestWithTitles);
    }
    update();
}

void MapView::resizeEvent(QResizeEvent* /*event*/) {
    layOutRulers();
}

void MapView::setCurrentCell(std::optional<CellPosition> cell) {
    m_current = cell;
    if (cell) {
        const QPointF centre = rectOf(singleCell(*cell)).center();
        if (!area().contains(centre)) {
            pan(area().center() - centre);
        }
    }
    update();
}

void MapView::follow(MapView& leader) {
    connect(&leader, &MapView::moved, this, [this, &leader] {
        m_zoom = leader.m_zoom;
        m_origin = leader.m_origin;
        update();
    });
}

void MapView::zoomToCells() {
    zoomAt(area().center(), HUGE_VAL);
    if (m_current) {
        pan(area().center() - rectOf(singleCell(*m_current)).center());
    }
}

void MapView::fit() {
    m_zoom = 1;
    m_origin = {};
    Q_EMIT moved();
}

QRectF MapView::area() const {
    const QSizeF rulers = m_rulers ? m_rulers->size() : QSizeF(0, 0);
    const QSizeF rest = QSizeF(size()).shrunkBy(kMargins) - rulers;
    return {QPointF(rulers.width(), rulers.height()), rest.expandedTo(kSmallestArea)};
}

QSizeF MapView::cellSize() const {
    // Short of the edge, where a last pixel that is only partly filled still needs its room.
    return QSizeF((area().width() - 2) / static_cast<double>(plane().columns()) * m_zoom,
                  (area().height() - 2) / static_cast<double>(plane().rows()) * m_zoom)
        .boundedTo(kLargestCell);
}

QPointF MapView::origin() const {
    const auto within = [](double at, std::int64_t count, double shown) {
        return std::max(0.0, std::min(at, static_cast<double>(count) - shown));
    };
    return {within(m_origin.x(), plane().columns(), (area().width() - 2) / cellSize().width()),
            within(m_origin.y(), plane().rows(), (area().height() - 2) / cellSize().height())};
}

Level MapView::level() const {
    return {levelFor(cellSize().height()), levelFor(cellSize().width())};
}

QRectF MapView::rectOf(const CellRange& cells) const {
    const QSizeF size = cellSize();
    const QPointF first =
        QPointF(static_cast<double>(cells.columns.begin), static_cast<double>(cells.rows.begin)) - origin();
    return {area().left() + first.x() * size.width(), area().top() + first.y() * size.height(),
            static_cast<double>(cells.columns.size()) * size.width(),
            static_cast<double>(cells.rows.size()) * size.height()};
}

CellRange MapView::visibleCells() const {
    const QRectF all = area();
    const CellRange first = cellsAt(all.topLeft(), 0);
    const CellRange last = cellsAt(all.bottomRight(), 0);
    return {{first.rows.begin, std::min(last.rows.end, plane().rows())},
            {first.columns.begin, std::min(last.columns.end, plane().columns())}};
}

CellRange MapView::cellsAt(QPointF point, double reach) const {
    const auto along = [reach](double from, double distance, double size) {
        const double spread = size < 2 * reach ? reach : 0;
        return Range{static_cast<std::int64_t>(from + std::max(distance - spread, 0.0) / size),
                     static_cast<std::int64_t>(from + (distance + spread) / size) + 1};
    };
    return {along(origin().y(), point.y() - area().top(), cellSize().height()),
            along(origin().x(), point.x() - area().left(), cellSize().width())};
}

void MapView::zoomAt(QPointF point, double factor) {
    if (!m_tiles.tensorMap()) {
        return;
    }
    const QPointF offset = point - area().topLeft();
    const auto inCells = [&] { return QPointF(offset.x() / cellSize().width(), offset.y() / cellSize().height()); };
    const QPointF fixed = origin() + inCells();
    const double closest =
        std::max({1.0, kLargestCell.width() * static_cast<double>(plane().columns()) / (area().width() - 2),
                  kLargestCell.height() * static_cast<double>(plane().rows()) / (area().height() - 2)});
    m_zoom = std::clamp(m_zoom * factor, 1.0, closest);
    m_origin = fixed - inCells();
    Q_EMIT moved();
}

void MapView::pan(QPointF distance) {
    if (m_tiles.tensorMap()) {
        m_origin = origin() - QPointF(distance.x() / cellSize().width(), distance.y() / cellSize().height());
        Q_EMIT moved();
    }
}

void MapView::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position(), std::exp2(event->angleDelta().y() / 240.0));
}

void MapView::keyPressEvent(QKeyEvent* event) {
    const double stride = area().height() / 4;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomAt(area().center(), 2);
    case Qt::Key_Minus:
        return zoomAt(area().center(), 0.5);
    case Qt::Key_Home:
        return fit();
    case Qt::Key_Left:
    case Qt::Key_Right:
        return pan({event->key() == Qt::Key_Left ? stride : -stride, 0});
    case Qt::Key_Up:
    case Qt::Key_Down:
        return pan({0, event->key() == Qt::Key_Up ? stride : -stride});
    default:
        QWidget::keyPressEvent(event);
    }
}

void MapView::mousePressEvent(QMouseEvent* event) {
    m_dragged = event->position();
    m_hasMoved = false;
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    if (event->buttons() != Qt::NoButton && (m_hasMoved || (point - m_dragged).manhattanLength() > 3)) {
        m_hasMoved = true;
        pan(point - std::exchange(m_dragged, point));
    } else if (m_tiles.tensorMap() && area().contains(point)) {
        Q_EMIT hovered(cellsAt(point, kClickReach));
    } else if (const auto bar = std::ranges::find_if(
                   m_bars, [&](const auto& b) { return b.first.adjusted(-2, -2, 2, 2).contains(point); });
               bar != m_bars.end()) {
        QToolTip::showText(event->globalPosition().toPoint(),
                           toQt(translatedPlural("{} bad value in and near the view",
                                                 "{} bad values in and near the view", bar->second)),
                           this);
    }
}

void MapView::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_hasMoved && m_tiles.tensorMap() && area().contains(event->position())) {
        Q_EMIT chosen(cellsAt(event->position(), kClickReach));
    }
}

void MapView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    m_hasMoved = true;
    if (m_zoom > 1) {
        fit();
    } else {
        zoomToCells();
    }
}

} // namespace dumpscope::ui
