#pragma once

#include "core/diagnose/profile.h"
#include "ui/session/session.h"

#include <QScrollArea>

class QLabel;
class QPushButton;

namespace dumpscope::ui {

class LinkList;
class ProfileStrips;
class WrappedText;

/// The verdict on the open dump, and its evidence.
class OverviewPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit OverviewPanel(Session& session);

private:
    struct Verdict {
        std::shared_ptr<const Diagnosis> diagnosis;
        Profile profile;
        std::vector<TensorId> expected;
    };

    /// A list under a heading; both hide when it is empty.
    struct Section {
        QLabel* heading;
        LinkList* list;
    };

    void refresh(bool keepsDiagnosis);
    void showVerdict(Verdict verdict);
    void showCard();
    void showLists();
    /// Selects the tensor of the finding or incident that is shown.
    void revealShown();
    void exportReport();

    Session& m_session;
    WrappedText* m_headline;
    WrappedText* m_explanation;
    WrappedText* m_details;
    WrappedText* m_coverage;
    QPushButton* m_showElement;
    QPushButton* m_showSpread;
    QPushButton* m_export;
    QPushButton* m_nextDump;
    ProfileStrips* m_strips;
    Section m_findings{};
    Section m_tightest{};
    Section m_setAside{};
    Verdict m_verdict;
    /// Counts the findings, and then the incidents.
    std::size_t m_shown = 0;
    JobLane m_lane{JobLane::Priority::Background};
};

} // namespace dumpscope::ui
