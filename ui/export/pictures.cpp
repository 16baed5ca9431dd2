#include "ui/export/pictures.h"

#include "core/base/language.h"
#include "core/base/output.h"
#include "core/base/text.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/theme.h"

#include <QBuffer>
#include <QPainter>
#ifdef QT_SVG_LIB
#include <QSvgGenerator>
#endif
#include <QWidget>

#include <cmath>

namespace dumpscope::ui {
namespace {

// The build for Windows has no Qt SVG.
#ifdef QT_SVG_LIB
constexpr bool kCanWriteSvg = true;
#else
constexpr bool kCanWriteSvg = false;
#endif

/// Encoding a large picture takes seconds, and ends when its device takes no more.
class StoppableBuffer : public QBuffer {
public:
    explicit StoppableBuffer(std::stop_token stop) : m_stop(std::move(stop)) {}

protected:
    qint64 writeData(const char* bytes, qint64 size) override {
        return m_stop.stop_requested() ? -1 : QBuffer::writeData(bytes, size);
    }

private:
    std::stop_token m_stop;
};

QByteArray render(const QRectF& bounds, bool asSvg, const QColor& background,
                  const std::function<void(QPainter&)>& paint, const Job& job) {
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
    StoppableBuffer buffer(job.stop);
#ifdef QT_SVG_LIB
    if (asSvg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        paintOn(svg);
        return buffer.data();
    }
#endif
    QImage image(size, QImage::Format_RGB32);
    paintOn(image);
    image.save(&buffer, "PNG");
    return buffer.data();
}

} // namespace

void askToSavePicture(QWidget* parent, Session& session, const QString& name, const QRectF& bounds, bool offersSvg,
                      std::function<void(QPainter&)> paint) {
    QList<FileType> types{{QObject::tr("Picture"), "png"}};
    if (offersSvg && kCanWriteSvg) {
        types.push_back({QObject::tr("Vector picture"), "svg"});
    }
    askWhereToSave(parent, QObject::tr("Save the picture"), name + ".png", types,
                   [=, &session, draw = std::move(paint)](const std::string& path) {
                       session.write(path, [=, background = theme().surface](const Job& job) -> Result<std::string> {
                           const bool asSvg = lowerCase(path).ends_with(".svg");
                           if (asSvg && !kCanWriteSvg) {
                               return fail(path,
                                           Message("this build cannot write SVG; choose a name that ends in .png"));
                           }
                           const QByteArray picture = render(bounds, asSvg, background, draw, job);
                           if (job.stopped()) {
                               return cancelled();
                           }
                           RETURN_IF_ERROR(writeFile(path, picture.toStdString()));
                           return translated("Wrote {}", path);
                       });
                   });
}

void askToSaveWidget(QWidget* widget, Session& session, const QString& name) {
    askToSavePicture(widget, session, name, widget->rect(), false,
                     [image = widget->grab().toImage()](QPainter& painter) { painter.drawImage(QPoint(), image); });
}

} // namespace dumpscope::ui
