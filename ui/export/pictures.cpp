#include "ui/export/pictures.h"

#include "core/base/language.h"
#include "core/base/output.h"
#include "core/source/write_guard.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>
#include <QWidget>

#include <cmath>

namespace dumpscope::ui {
namespace {

QByteArray render(const QRectF& bounds, bool asSvg, const QColor& background,
                  const std::function<void(QPainter&)>& paint) {
    constexpr double kLongestSide = 30000;
    constexpr double kMostPixels = 6e7;
    const double scale = asSvg ? 1
                               : std::min({2.0, kLongestSide / std::max(bounds.width(), bounds.height()),
                                           std::sqrt(kMostPixels / bounds.width() / bounds.height())});
    const QSize size = (bounds.size() * scale).toSize().expandedTo({1, 1});
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(QRect({}, size), background);
        painter.scale(scale, scale);
        painter.translate(-bounds.topLeft());
        paint(painter);
    };
    QBuffer buffer;
    if (asSvg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        paintOn(svg);
    } else {
        QImage image(size, QImage::Format_RGB32);
        paintOn(image);
        image.save(&buffer, "PNG");
    }
    return buffer.data();
}

} // namespace

void askToSavePicture(QWidget* parent, Session& session, const QString& name, const QRectF& bounds, bool offersSvg,
                      std::function<void(QPainter&)> paint) {
    QList<FileType> types{{QObject::tr("Picture"), "png"}};
    if (offersSvg) {
        types.push_back({QObject::tr("Vector picture"), "svg"});
    }
    askWhereToSave(parent, QObject::tr("Save the picture"), name + ".png", types,
                   [=, &session, draw = std::move(paint)](const std::string& path) {
                       session.runTask([=, catalog = session.catalog(),
                                        background = theme().surface](const Job&) -> Result<std::string> {
                           RETURN_IF_ERROR(refuseInsideDump(catalog, path));
                           RETURN_IF_ERROR(
                               writeFile(path, render(bounds, path.ends_with(".svg"), background, draw).toStdString()));
                           return translated("Wrote {}", path);
                       });
                   });
}

void askToSaveWidget(QWidget* widget, Session& session, const QString& name) {
    askToSavePicture(widget, session, name, widget->rect(), false,
                     [image = widget->grab().toImage()](QPainter& painter) { painter.drawImage(QPoint(), image); });
}

} // namespace dumpscope::ui
