#pragma once

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/tensor/number.h"

#include <QFile>
#include <QStringList>

#include <algorithm>
#include <optional>
#include <vector>

// Between core's text and Qt's. Nothing here needs a widget.
namespace dumpscope::ui {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString numberText(const std::optional<Number>& number) {
    return number ? toQt(shortText(*number)) : QString();
}

inline QString countString(std::optional<std::uint64_t> count) {
    return count ? toQt(countText(*count)) : QString();
}

inline QString joinedText(const std::vector<std::string>& items, const QString& separator) {
    QStringList texts;
    std::ranges::transform(items, std::back_inserter(texts), toQt);
    return texts.join(separator);
}

/// Trims the items, and drops empty ones.
inline std::vector<std::string> splitText(const QString& text, QChar separator) {
    std::vector<std::string> items;
    for (const QString& item : text.split(separator)) {
        if (!item.trimmed().isEmpty()) {
            items.push_back(item.trimmed().toStdString());
        }
    }
    return items;
}

/// Paths are bytes in core.
inline std::string toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

/// Gives one of core's messages a capital letter and a full stop.
inline QString sentence(std::string_view message) {
    if (message.empty()) {
        return {};
    }
    const QString text = toQt(message);
    return QObject::tr("%1.").arg(text.left(1).toUpper() + text.mid(1));
}

} // namespace dumpscope::ui
