#pragma once

#include "core/config/review.h"
#include "core/report/report.h"

#include <QCoreApplication>
#include <QWidget>

class QTabWidget;

namespace dumpscope::ui {

class ReportTableModel;
class WrappedText;

/// The verdict on a configuration, what it would dump, and what the dump lacks.
class ReviewView : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ReviewView)

public:
    ReviewView();

    /// The pointer to the report keeps the review alive.
    void showReview(const ConfigReview& review, const std::shared_ptr<const Report>& report);
    void showMessage(const QString& title, const QString& text);
    void showMissing();

private:
    void showTables(const std::shared_ptr<const Report>& report);

    WrappedText* m_headline;
    WrappedText* m_remarks;
    WrappedText* m_details;
    QTabWidget* m_tabs;
    ReportTableModel* m_tensors;
    ReportTableModel* m_missing;
};

} // namespace dumpscope::ui
