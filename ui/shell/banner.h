#pragma once

#include <QFrame>
#include <QTimer>

namespace dumpscope::ui {

class WrappedText;

/// A line of news above the panels that blocks nothing. An error stays until it is dismissed.
class Banner : public QFrame {
public:
    Banner();

    void showNotice(const QString& text, bool isError);

private:
    WrappedText* m_text;
    QTimer m_expiry;
};

} // namespace dumpscope::ui
