#include "ui/widgets/tensor_text.h"

#include <QObject>
#include <QStringList>

namespace dumpscope::ui {

namespace {

/// Why there is no range of values to show.
QString absenceText(const TensorView& tensor) {
    if (tensor.awaitsScan()) {
        return QObject::tr("not scanned");
    }
    if (tensor.form().count() == 0) {
        return QObject::tr("empty");
    }
    switch (tensor.content()) {
    case Content::Values:
        return QObject::tr("raw bytes");
    case Content::Statistics:
        return QObject::tr("no extremes");
    case Content::NotDumped:
        return QObject::tr("not dumped");
    case Content::Unreadable:
        return QObject::tr("unreadable");
    case Content::SummaryOnly:
        return QObject::tr("left out");
    }
    return {};
}

} // namespace

QString typeText(const TensorForm& form) {
    return toQt(form.typeName()) + (form.spec().typeSource == TypeSource::Guess ? "?" : "");
}

QString shapeString(const std::optional<Shape>& shape) {
    return shape ? toQt(shapeText(*shape)) : QString();
}

QString formText(const TensorForm& form) {
    const bool isRaw = form.type() == ElementType::Untyped && form.spec().size;
    QStringList parts;
    if (isRaw) {
        parts << toQt(sizeText(*form.spec().size));
    }
    parts << (isRaw && form.spec().typeName.empty() ? QObject::tr("untyped") : typeText(form));
    parts << shapeString(form.shape());
    if (form.formatName() != "ND") {
        parts << toQt(form.formatName());
    }
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString presenceText(std::optional<std::uint64_t> count, std::optional<bool> any) {
    if (count || !any) {
        return countString(count);
    }
    return *any ? QObject::tr("some") : QObject::tr("none");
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
    if (isSaturated(tensor) == true) {
        const std::optional<std::uint64_t> count = statistics.saturated();
        kinds << (count ? toQt(translatedPlural("{} saturated", "{} saturated", *count)) : QObject::tr("saturated"));
    }
    if (!kinds.isEmpty()) {
        return kinds.join(", ");
    }
    if (statistics.max() && tensor.form().count() == 1) {
        return numberText(statistics.max());
    }
    if (statistics.min() && statistics.max()) {
        return QObject::tr("%1 to %2").arg(numberText(statistics.min()), numberText(statistics.max()));
    }
    return absenceText(tensor);
}

} // namespace dumpscope::ui
