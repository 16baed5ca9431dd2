#include "ui/tensor_table/tensor_text.h"

#include "ui/widgets/text.h"

#include <array>

namespace dumpscope::ui {

QString typeText(const TensorForm& form) {
    return toQt(form.typeName()) + (form.spec().typeSource == TypeSource::Guess ? "?" : "");
}

QString shapeString(const std::optional<Shape>& shape) {
    return shape ? toQt(shapeText(*shape)) : QString();
}

QString formText(const TensorForm& form) {
    const bool isRaw = form.type() == ElementType::Untyped && form.spec().size;
    QStringList parts{isRaw ? toQt(sizeText(*form.spec().size)) : QString(),
                      isRaw && form.spec().typeName.empty() ? QObject::tr("untyped") : typeText(form),
                      shapeString(form.shape()), form.formatName() == "ND" ? QString() : toQt(form.formatName())};
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString presenceText(std::optional<std::uint64_t> count, std::optional<bool> any) {
    return count || !any ? countString(count) : *any ? QObject::tr("some") : QObject::tr("none");
}

QString conditionText(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    QStringList kinds;
    const auto add = [&](const QString& kind, std::optional<std::uint64_t> count, std::optional<bool> any) {
        if (any == true) {
            kinds << (countString(count) + " " + kind).trimmed();
        }
    };
    add("NaN", statistics.nan(), statistics.hasNan());
    add("+Inf", statistics.posInf(), statistics.hasPosInf());
    add("-Inf", statistics.negInf(), statistics.hasNegInf());
    add(QObject::tr("saturated"), statistics.saturated(), isSaturated(tensor));
    if (!kinds.isEmpty()) {
        return kinds.join(", ");
    }
    if (statistics.max() && tensor.form().count() == 1) {
        return numberText(statistics.max());
    }
    if (statistics.min() && statistics.max()) {
        return QObject::tr("%1 to %2").arg(numberText(statistics.min()), numberText(statistics.max()));
    }
    constexpr std::array kAbsences{QT_TR_NOOP("no values"), QT_TR_NOOP("no extremes"), QT_TR_NOOP("not dumped"),
                                   QT_TR_NOOP("unreadable"), QT_TR_NOOP("left out")};
    return tensor.awaitsScan()          ? QObject::tr("not scanned")
           : tensor.form().count() == 0 ? QObject::tr("empty")
           : tensor.content() == Content::Values
               ? QObject::tr("raw bytes")
               : QObject::tr(kAbsences.at(static_cast<std::size_t>(tensor.content())));
}

QString sentence(std::string_view phrase) {
    const QString text = toQt(phrase);
    return text.isEmpty() ? text : text.left(1).toUpper() + text.mid(1) + ".";
}

} // namespace dumpscope::ui
