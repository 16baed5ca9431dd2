#include "ui/graph/diagram_painter.h"

#include "ui/widgets/color_scale.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QPainter>

#include <array>
#include <cmath>

namespace dumpscope::ui {
namespace {

constexpr double kRadius = 5;
constexpr double kSmallestReadableScale = 0.42;

QPointF toQt(Point point) {
    return {point.x, point.y};
}

QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal) {
    QFont font = QApplication::font();
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QColor mixed(const QColor& base, const QColor& tint, float share) {
    const auto channel = [&](float (QColor::*get)() const) { return std::lerp((base.*get)(), (tint.*get)(), share); };
    return QColor::fromRgbF(channel(&QColor::redF), channel(&QColor::greenF), channel(&QColor::blueF));
}

void drawElided(QPainter& painter, const QRectF& rect, const QString& text, Qt::Alignment alignment) {
    painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text.right(200), Qt::ElideLeft, static_cast<int>(rect.width())));
}

QString badgeOf(Health health) {
    return health == Health::NaN      ? "NaN"
           : health == Health::PosInf ? "+Inf"
           : health == Health::NegInf ? "-Inf"
                                      : QObject::tr("max");
}

void paintBadge(QPainter& painter, QPointF centre, const QString& text, const QColor& fill, const QColor& ink) {
    painter.setFont(fontOf(9, QFont::DemiBold));
    const double width = painter.fontMetrics().horizontalAdvance(text) + 9;
    const QRectF pill(centre.x() - width / 2, centre.y() - 6.5, width, 13);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(pill, 6.5, 6.5);
    painter.setPen(ink);
    painter.drawText(pill, Qt::AlignCenter, text);
}

void paintBadges(QPainter& painter, const Diagram::Box& box, const NodeState* state) {
    const QRectF rect = ui::toQt(box.rect);
    if (state != nullptr && isBad(state->health) && box.kind != Diagram::Kind::OpenScope) {
        paintBadge(painter, rect.topRight() - QPointF(8, 1), badgeOf(state->health), theme().colorOf(state->health),
                   theme().onAccent);
    }
    if (state != nullptr && state->hasHit && box.kind != Diagram::Kind::OpenScope) {
        paintBadge(painter, rect.bottomRight() - QPointF(6, -1), QObject::tr("hit", "badge"), theme().text,
                   theme().surface);
    }
    for (const auto& [count, corner, arrow] :
         {std::tuple(box.hiddenInputs, rect.topLeft(), "↘"), {box.hiddenOutputs, rect.bottomLeft(), "↙"}}) {
        if (count > 0) {
            paintBadge(painter, corner + QPointF(4, 0), arrow + QString::number(count), theme().line, theme().dim);
        }
    }
}

void paintText(QPainter& painter, const Diagram::Box& box, bool isDumped) {
    const QRectF rect = ui::toQt(box.rect);
    const QRectF header(rect.x(), rect.y(), rect.width(), Diagram::kHeaderHeight);
    painter.setPen(isDumped ? theme().text : theme().dim);
    painter.setFont(fontOf(12, QFont::Medium));
    const bool isScope = box.kind != Diagram::Kind::Node;
    drawElided(painter, header.adjusted(isScope ? 22 : 6, 0, -6, 0), ui::toQt(box.title),
               isScope ? Qt::AlignLeft : Qt::AlignHCenter);
    painter.setPen(theme().dim);
    painter.drawText(header.adjusted(8, 0, 0, 0), Qt::AlignVCenter,
                     !isScope                               ? ""
                     : box.kind == Diagram::Kind::OpenScope ? "−"
                                                            : "+");
    painter.setFont(fontOf(10));
    for (std::size_t i = 0; i < box.rows.size(); ++i) {
        drawElided(painter,
                   {rect.x() + 8, header.bottom() + 3 + static_cast<double>(i) * Diagram::kRowHeight, rect.width() - 14,
                    Diagram::kRowHeight},
                   ui::toQt(box.rows[i]), Qt::AlignLeft);
    }
}

} // namespace

void DiagramPainter::setDiagram(Diagram diagram) {
    m_diagram = std::move(diagram);
    m_paths.clear();
    for (const Diagram::Line& line : m_diagram.lines) {
        const std::vector<Point>& points = line.route.points;
        QPainterPath& path = m_paths.emplace_back(points.empty() ? QPointF() : toQt(points.front()));
        for (std::size_t i = 1; i + 2 < points.size(); i += 3) {
            path.cubicTo(toQt(points[i]), toQt(points[i + 1]), toQt(points[i + 2]));
        }
    }
}

QRectF DiagramPainter::bounds() const {
    return QRectF(0, 0, m_diagram.size.x, m_diagram.size.y).adjusted(-24, -24, 24, 24);
}

void DiagramPainter::paint(QPainter& painter, const QRectF& exposed, double scale) const {
    const bool withText = scale >= kSmallestReadableScale;
    const QRectF near = exposed.adjusted(-160, -20, 30, 20);
    const auto paintBoxes = [&](bool open) {
        for (const Diagram::Box& box : m_diagram.boxes) {
            if ((box.kind == Diagram::Kind::OpenScope) == open && near.intersects(ui::toQt(box.rect))) {
                paintBox(painter, box, withText);
            }
        }
    };
    painter.setRenderHint(QPainter::Antialiasing, scale > 0.2);
    paintBoxes(true);
    for (std::size_t i = 0; i < m_paths.size(); ++i) {
        if (near.intersects(m_paths[i].controlPointRect().adjusted(-1, -1, 1, 1))) {
            paintLine(painter, i, withText);
        }
    }
    paintBoxes(false);
}

void DiagramPainter::paintLine(QPainter& painter, std::size_t index, bool withText) const {
    const Diagram::Line& line = m_diagram.lines[index];
    const std::vector<Point>& points = line.route.points;
    const Health carried = states.empty() || line.isControl
                               ? Health::Unknown
                               : std::min(states[line.from.index()].health,
                                          isBad(states[line.to.index()].health) ? Health::NaN : Health::Clean);
    const bool isSelected = selected == line.from || selected == line.to;
    const QColor color = isBad(carried) ? theme().colorOf(carried) : isSelected ? theme().accent : theme().faint;
    // Hairlines are many times faster to paint than strokes.
    painter.strokePath(m_paths[index], QPen(color, isSelected && withText ? 1.6 : 0,
                                            line.isControl                 ? Qt::DotLine
                                            : edgesAreInferred && withText ? Qt::DashLine
                                                                           : Qt::SolidLine));
    if (!withText || points.size() < 2) {
        return;
    }
    const QLineF back = QLineF(toQt(points.back()), toQt(points[points.size() - 2])).unitVector();
    const QPointF along(back.dx() * 7, back.dy() * 7);
    const QPointF across(back.dy() * 3, -back.dx() * 3);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({back.p1(), back.p1() + along + across, back.p1() + along - across}));
    if (!line.label.empty()) {
        painter.setPen(theme().dim);
        painter.setFont(fontOf(10));
        painter.drawText(QRectF(line.route.label.x - 150, line.route.label.y - 8, 300, 16), Qt::AlignCenter,
                         ui::toQt(line.label));
    }
}

QColor DiagramPainter::headerColor(const Diagram::Box& box, const NodeState* state) const {
    // Muted, so that the colours of bad values stand out.
    constexpr std::array<QRgb, 8> kFamilies{0x8A93A3, 0x3B6FD4, 0xA8624F, 0x3F8F6B,
                                            0x4F9AA0, 0xA09468, 0x7D62C4, 0xC6CCD6};
    if (state != nullptr && box.kind != Diagram::Kind::OpenScope) {
        if (colouring == Colouring::Magnitude && state->magnitude > 0) {
            return mixed(theme().surface, sequentialColor((std::log2(state->magnitude) + 8) / 24), 0.6F);
        }
        if (colouring == Colouring::Error && state->error) {
            const double share = std::clamp(std::log10(*state->error) / 4 + 1, 0.0, 1.0);
            return mixed(theme().hover, theme().error, static_cast<float>(0.75 * share * share));
        }
    }
    const bool isDumped = state == nullptr || state->tensor;
    return box.kind != Diagram::Kind::Node ? theme().hover
           : !isDumped || colouring != Colouring::Kind
               ? theme().surface
               : mixed(theme().surface, kFamilies.at(static_cast<std::size_t>(box.family)),
                       theme().isDark ? 0.45F : 0.27F);
}

void DiagramPainter::paintBox(QPainter& painter, const Diagram::Box& box, bool withText) const {
    const NodeState* state = states.empty() ? nullptr : &states[box.item.index()];
    const bool isOpen = box.kind == Diagram::Kind::OpenScope;
    const bool isMarked = state != nullptr && isBad(state->health) && !isOpen;
    const bool isDumped = state == nullptr || state->tensor;
    const QRectF rect = ui::toQt(box.rect);
    const QRectF header(rect.x(), rect.y(), rect.width(), Diagram::kHeaderHeight);
    if (!withText) {
        painter.setPen(QPen(selected == box.item ? theme().accent : theme().edge, 0));
        painter.setBrush(isOpen ? QBrush() : isMarked ? theme().colorOf(state->health) : headerColor(box, state));
        painter.drawRect(rect);
        return;
    }
    painter.setPen(Qt::NoPen);
    if (selected == box.item) {
        painter.setBrush(isOpen ? QBrush() : withAlpha(theme().accent, 110));
        painter.drawRoundedRect(rect.adjusted(-4, -4, 4, 4), kRadius + 3, kRadius + 3);
    }
    if (!isOpen) {
        painter.setBrush(theme().surface);
        painter.drawRoundedRect(rect, kRadius, kRadius);
    }
    painter.setBrush(headerColor(box, state));
    painter.drawRoundedRect(header, kRadius, kRadius);
    if (rect.height() > header.height()) {
        painter.drawRect(header.adjusted(0, kRadius, 0, 0));
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(isMarked                         ? theme().colorOf(state->health)
                        : isOpen && selected == box.item ? theme().accent
                        : isOpen                         ? theme().edge
                                                         : theme().faint,
                        isMarked ? 2 : 0, isDumped || isOpen ? Qt::SolidLine : Qt::DashLine));
    painter.drawRoundedRect(rect, kRadius, kRadius);

    paintText(painter, box, isDumped);
    paintBadges(painter, box, state);
}

} // namespace dumpscope::ui
