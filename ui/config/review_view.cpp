#include "ui/config/review_view.h"

#include "ui/config/report_table_model.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QTabWidget>

namespace dumpscope::ui {
namespace {

constexpr std::size_t kMostRemarks = 200;
enum Tab : std::uint8_t { Summary, Tensors, Missing };

QString labelOf(Severity severity) {
    switch (severity) {
    case Severity::Refused:
        return QObject::tr("Error", "severity");
    case Severity::Silent:
        return QObject::tr("Warning");
    case Severity::Unchecked:
        return QObject::tr("Not checked");
    case Severity::Note:
        return QObject::tr("Note");
    }
    return {};
}

} // namespace

ReviewView::ReviewView()
    : m_headline(new WrappedText("title")), m_remarks(new WrappedText), m_details(new WrappedText),
      m_tabs(new QTabWidget),
      m_tensors(new ReportTableModel("tensors", {"op", "io", "slot", "dtype", "shape", "layout", "bytes", "note"},
                                     {{tr("Operator"), 30},
                                      {tr("I/O"), 7},
                                      {tr("#"), 3, true},
                                      {tr("Type"), 8},
                                      {tr("Stored shape"), 15},
                                      {tr("Layout"), 12},
                                      {tr("Bytes"), 11, true},
                                      {tr("Note"), 24}},
                                     this)),
      m_missing(new ReportTableModel(
          "missing", {"step", "rank", "op", "explanation"},
          {{tr("Step"), 5, true}, {tr("Rank"), 5, true}, {tr("Operator"), 36}, {tr("Answer"), 50}}, this)) {
    m_headline->setAccessibleName(tr("Verdict on the configuration"));
    m_remarks->setAccessibleName(tr("Remarks on the configuration"));
    m_details->setAccessibleName(tr("Details of the configuration"));
    auto* summary = new QScrollArea;
    summary->setWidgetResizable(true);
    summary->setWidget(new QWidget);
    summary->widget()->setProperty("role", "surface");
    auto* page = new QVBoxLayout(summary->widget());
    page->addWidget(m_remarks);
    page->addWidget(m_details);
    page->addStretch();
    auto* tensors = new TableView(m_tensors, 0, tr("Would be dumped"));
    tensors->setPlaceholder(tr("Nothing to list. This needs an open graph or dump."));
    auto* missing = new TableView(m_missing, 3, tr("Missing from the dump"));
    missing->setPlaceholder(tr("No operator of a graph is missing. Name one above to ask about it."));
    m_tabs->addTab(summary, tr("Summary"));
    m_tabs->addTab(tensors, {});
    m_tabs->addTab(missing, {});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_headline);
    layout->addWidget(m_tabs, 1);
    showTables({});
}

void ReviewView::showReview(const ConfigReview& review, const std::shared_ptr<const Report>& report) {

    const ConfigRemarks& remarks = review.check.remarks;
    std::vector<std::pair<QString, QString>> pairs;
    for (std::size_t i = 0; i < std::min(remarks.size(), kMostRemarks); ++i) {
        pairs.emplace_back(labelOf(remarks[i].severity), toQt(remarks[i].text()));
    }
    if (remarks.size() > kMostRemarks) {
        pairs.emplace_back(tr("More"), toQt(translatedPlural("{} remark is not shown.", "{} remarks are not shown.",
                                                             remarks.size() - kMostRemarks)));
    }
    if (const std::vector<Error>& problems = review.inventory->problems(); !problems.empty()) {
        pairs.emplace_back(tr("Not read"), toQt(translatedPlural("{} file could not be read: {}",
                                                                 "{} files could not be read. The first is {}",
                                                                 problems.size(), problems.front().text())));
    }

    m_headline->setContent(toQt(report->headline));
    m_remarks->setPairs(pairs);
    m_details->setContent(joinedText(report->remarks, "\n"));
    m_tabs->setTabVisible(Missing, review.absences.has_value());
    showTables(report);
}

void ReviewView::showMessage(const QString& title, const QString& text) {
    m_headline->setContent(title);
    m_remarks->setPairs({});
    m_details->setContent(text);
    m_tabs->setTabVisible(Missing, false);
    m_tabs->setCurrentIndex(Summary);
    showTables({});
}

void ReviewView::showMissing() {
    m_tabs->setCurrentIndex(m_tabs->isTabVisible(Missing) ? Missing : Summary);
}

void ReviewView::showTables(const std::shared_ptr<const Report>& report) {
    m_tensors->setReport(report);
    m_missing->setReport(report);
    m_tabs->setTabText(Tensors, tr("Would be dumped  %1").arg(countString(m_tensors->wholeRowCount())));
    m_tabs->setTabText(Missing, tr("Missing from the dump  %1").arg(countString(m_missing->wholeRowCount())));
}

} // namespace dumpscope::ui
