#include "ui/shell/banner.h"

#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QToolButton>

namespace dumpscope::ui {

Banner::Banner() : m_text(new WrappedText) {
    m_text->setAccessibleName(tr("Notice"));
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon("x-lg"));
    dismiss->setIconSize({12, 12});
    dismiss->setAccessibleName(tr("Dismiss"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 5, 8, 5);
    layout->addWidget(m_text, 1);
    layout->addWidget(dismiss);
    m_expiry.setSingleShot(true);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(&m_expiry, &QTimer::timeout, this, &QWidget::hide);
    hide();
}

void Banner::showNotice(const QString& text, bool isError) {
    setStyleProperty(this, "role", isError ? "errorBanner" : "banner");
    show();
    m_text->setContent(text);
    if (isError) {
        m_expiry.stop();
    } else {
        m_expiry.start(std::chrono::seconds(8));
    }
}

} // namespace dumpscope::ui
