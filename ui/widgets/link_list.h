#pragma once

#include <QListWidget>

namespace dumpscope::ui {

/// A few names that lead somewhere, as tall as it needs to be.
class LinkList : public QListWidget {
public:
    struct Link {
        QString text;
        std::function<void()> follow;
    };

    enum class Kind : std::uint8_t { Names, Sentences };

    explicit LinkList(const QString& accessibleName, Kind kind = Kind::Names);

    /// Hides itself if there are none.
    void setLinks(std::vector<Link> links);

private:
    Kind m_kind;
    std::vector<Link> m_links;
};

} // namespace dumpscope::ui
