#include "ui/overview/overview_panel.h"

#include "core/base/language.h"
#include "core/report/diagnosis_report.h"
#include "ui/config/config_dialog.h"
#include "ui/overview/profile_strips.h"
#include "ui/shell/reports.h"
#include "ui/widgets/link_list.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QPushButton>

namespace dumpscope::ui {
namespace {

constexpr std::size_t kMostListed = 50;

QString whereText(const TensorView& tensor) {
    const std::string place = placeText(tensor.place());
    return toQt(afterLast(tensor.op(), '/')) + ", " + toQt(portText(tensor)) +
           (place.empty() ? "" : toQt(" (" + place + ")"));
}

} // namespace

OverviewPanel::OverviewPanel(Session& session)
    : m_session(session), m_headline(new WrappedText("title")), m_explanation(new WrappedText),
      m_details(new WrappedText), m_coverage(new WrappedText("dim")),
      m_showElement(new QPushButton(tr("Show the element"))), m_showSpread(new QPushButton(tr("Show on the graph"))),
      m_export(new QPushButton(tr("Export the verdict…"))), m_nextDump(new QPushButton(tr("Plan the next dump…"))),
      m_strips(new ProfileStrips) {
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setWidget(new QWidget);
    widget()->setProperty("role", "surface");
    m_headline->setAccessibleName(tr("Verdict"));
    m_explanation->setAccessibleName(tr("Explanation"));
    m_details->setAccessibleName(tr("Details of the finding"));
    m_coverage->setAccessibleName(tr("What was checked"));
    m_showElement->setProperty("role", "primary");
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {m_showElement, m_showSpread, m_nextDump, m_export}) {
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* layout = new QVBoxLayout(widget());
    layout->setContentsMargins(22, 16, 22, 16);
    layout->setSpacing(8);
    const auto addSection = [layout](const QString& title) {
        const Section section{plainLabel(title, "heading"), new LinkList(title, LinkList::Kind::Sentences)};
        layout->addWidget(section.heading);
        layout->addWidget(section.list);
        return section;
    };
    for (WrappedText* text : {m_headline, m_explanation, m_details}) {
        layout->addWidget(text);
    }
    layout->addLayout(buttons);
    m_findings = addSection(tr("All findings"));
    layout->addSpacing(6);
    layout->addWidget(m_strips);
    m_setAside = addSection(tr("Set aside"));
    m_tightest = addSection(tr("Least headroom"));
    layout->addWidget(m_coverage);
    layout->addStretch();

    connect(m_showElement, &QPushButton::clicked, this, [this] {
        const std::shared_ptr<const Diagnosis> diagnosis = m_verdict.diagnosis;
        revealShown();
        Q_EMIT m_session.viewRequested("tensor");
        if (m_shown < diagnosis->findings.size() && diagnosis->findings[m_shown].index) {
            Q_EMIT m_session.elementRevealed(*diagnosis->findings[m_shown].index);
        }
    });
    connect(m_showSpread, &QPushButton::clicked, this, [this] {
        revealShown();
        Q_EMIT m_session.viewRequested("graph");
        Q_EMIT m_session.hitRevealed();
    });
    connect(m_nextDump, &QPushButton::clicked, this, [this] {
        openConfigDialog(this, m_session, requestFor(*m_verdict.diagnosis, m_shown).value_or(ConfigRequest()));
    });
    connect(m_export, &QPushButton::clicked, this, &OverviewPanel::exportReport);
    connect(m_strips, &ProfileStrips::tensorChosen, &session, &Session::reveal);
    connect(m_strips, &ProfileStrips::stepChosen, this, [this](std::int64_t step) {
        TensorFilter filter = m_session.filter();
        filter.steps = NumberSet::only(step);
        m_session.setFilter(std::move(filter));
    });
    connect(&session, &Session::dumpChanged, this, [this] {
        m_lane.drop();
        m_shown = 0;
        showVerdict({});
    });
    connect(&session, &Session::contentChanged, this, [this] { refresh(false); });
    connect(&session, &Session::stateChanged, this, [this] { refresh(false); });
    connect(&session, &Session::filterChanged, this, [this] { refresh(!m_lane.isBusy()); });
}

void OverviewPanel::refresh(bool keepsDiagnosis) {
    if (m_session.state() == Session::State::Closed) {
        return;
    }
    m_lane.refresh(
        [catalog = m_session.catalog(), filter = m_session.filter(),
         kept = keepsDiagnosis ? m_verdict.diagnosis : nullptr](const Job& job) -> Result<Verdict> {
            Verdict verdict{kept};
            if (!kept) {
                ASSIGN_OR_RETURN(Diagnosis diagnosis, diagnose(catalog, job));
                verdict.diagnosis = std::make_shared<const Diagnosis>(std::move(diagnosis));
            }
            verdict.profile = profileOf(*verdict.diagnosis, filter);
            verdict.expected = verdict.diagnosis->trace.expectedTensors();
            return verdict;
        },
        [this](Result<Verdict> verdict) {
            verdict ? showVerdict(std::move(*verdict)) : m_session.complain(verdict.error());
        });
}

void OverviewPanel::showVerdict(Verdict verdict) {
    m_verdict = std::move(verdict);
    m_verdict.diagnosis = m_verdict.diagnosis ? m_verdict.diagnosis : std::make_shared<const Diagnosis>();
    const Diagnosis& diagnosis = *m_verdict.diagnosis;
    m_session.setExpectedTensors(diagnosis.catalog, std::move(m_verdict.expected));
    m_shown = m_shown < diagnosis.findings.size() + diagnosis.incidents.size() ? m_shown : 0;
    m_strips->setProfile(diagnosis.catalog, m_verdict.profile);
    std::vector<std::string> extent = diagnosis.coverage.limitations();
    extent.insert(extent.begin(),
                  translated("Checked for NaN, Inf, saturation, device reports and indices out of range: {}",
                             diagnosis.coverage.extentText()));
    m_coverage->setContent(diagnosis.catalog.size() > 0 ? joinedText(extent, "; ") + "." : QString());
    showCard();
    showLists();
    if (!m_session.selection() && !m_session.isLoading() && diagnosis.catalog.isSameAs(m_session.catalog()) &&
        !diagnosis.findings.empty()) {
        m_session.select(diagnosis.catalog[diagnosis.findings.front().tensor]);
    }
}

void OverviewPanel::showCard() {
    const Diagnosis& diagnosis = *m_verdict.diagnosis;
    const Finding* finding = m_shown < diagnosis.findings.size() ? &diagnosis.findings[m_shown] : nullptr;
    const Incident* incident = finding == nullptr && diagnosis.foundAnything()
                                   ? &diagnosis.incidents[m_shown - diagnosis.findings.size()]
                                   : nullptr;
    QString title = toQt(finding != nullptr    ? titleOf(diagnosis.catalog, *finding)
                         : incident != nullptr ? incident->title()
                                               : diagnosis.headline());
    const bool isPartial = m_session.state() != Session::State::Ready || diagnosis.coverage.unscanned > 0 ||
                           !diagnosis.catalog.isSameAs(m_session.catalog());
    if (m_session.isProvisional()) {
        title = tr("Provisional, until the files are checked again: %1").arg(title);
    } else if (isPartial) {
        const std::uint64_t all = diagnosis.checked + diagnosis.unchecked;
        const QString share = m_session.state() == Session::State::Reading
                                  ? toQt(countText(diagnosis.checked, translated("tensor")))
                                  : QString("%1%").arg(all == 0 ? 0 : 100 * diagnosis.checked / all);
        title = tr("Provisional, with %1 checked: %2")
                    .arg(share, diagnosis.foundAnything() ? title : tr("no fault so far"));
    }
    std::vector<std::pair<QString, QString>> details;
    for (const auto& [label, text] :
         finding != nullptr ? detailsOf(diagnosis.catalog, *finding) : decltype(detailsOf({}, *finding))()) {
        details.emplace_back(toQt(label), toQt(text));
    }
    m_headline->setContent(title);
    m_explanation->setContent(finding != nullptr                            ? toQt(finding->explanation)
                              : incident != nullptr                         ? joinedText(incident->lines(), "\n")
                              : diagnosis.catalog.size() == 0 && !isPartial ? toQt(whyEmpty(diagnosis.catalog))
                                                                            : QString());
    m_details->setPairs(details);
    const bool hasTensor = finding != nullptr || (incident != nullptr && incident->tensor);
    m_showElement->setText(finding != nullptr && finding->index ? tr("Show the element") : tr("Show the tensor"));
    m_showElement->setVisible(hasTensor);
    m_showSpread->setVisible(hasTensor);
    m_nextDump->setVisible(diagnosis.foundAnything());
    m_export->setEnabled(!m_session.isLoading());
}

void OverviewPanel::showLists() {
    const std::shared_ptr<const Diagnosis> diagnosis = m_verdict.diagnosis;
    const auto fill = [](const Section& section, std::size_t count,
                         const std::function<LinkList::Link(std::size_t)>& linkAt) {
        std::vector<LinkList::Link> links;
        links.reserve(kMostListed);
        for (std::size_t i = 0; i < std::min(count, kMostListed); ++i) {
            links.push_back(linkAt(i));
        }
        const QString title = section.list->accessibleName();
        section.heading->setText(
            count > kMostListed ? tr("%1: the first %2 of %3").arg(title, countString(kMostListed), countString(count))
                                : title);
        section.heading->setVisible(count > 0);
        section.list->setLinks(std::move(links));
    };
    const auto linkTo = [&](TensorId id, const QString& text) {
        return LinkList::Link{whereText(diagnosis->catalog[id]) + ": " + text,
                              [this, diagnosis, id] { m_session.reveal(diagnosis->catalog[id]); }};
    };
    const std::size_t findings = diagnosis->findings.size();
    const std::size_t cards = findings + diagnosis->incidents.size();
    fill(m_findings, cards > 1 ? cards : 0, [&](std::size_t i) {
        return LinkList::Link{toQt(i < findings ? titleOf(diagnosis->catalog, diagnosis->findings[i])
                                                : diagnosis->incidents[i - findings].title()),
                              [this, i] {
                                  m_shown = i;
                                  showCard();
                                  revealShown();
                              }};
    });
    fill(m_setAside, diagnosis->setAside.size(), [&](std::size_t i) {
        const SetAside& entry = diagnosis->setAside[i];
        return linkTo(entry.tensor, toQt(std::string(reasonOf(entry.benignReason)) + "; " +
                                         countText(entry.tensors, translated("tensor"))));
    });
    fill(m_tightest, m_verdict.profile.leastHeadroom.size(), [&](std::size_t i) {
        const Stretch& tight = m_verdict.profile.leastHeadroom[i];
        return linkTo(*tight.tensor, tr("%1 bits below the limit of %2")
                                         .arg(*tight.headroom, 0, 'f', 1)
                                         .arg(toQt(diagnosis->catalog[*tight.tensor].form().typeName())));
    });
}

void OverviewPanel::revealShown() {
    const std::shared_ptr<const Diagnosis> diagnosis = m_verdict.diagnosis;
    const std::size_t findings = diagnosis->findings.size();
    const std::optional<TensorId> tensor =
        m_shown < findings ? diagnosis->findings[m_shown].tensor : diagnosis->incidents[m_shown - findings].tensor;
    if (tensor) {
        m_session.reveal(diagnosis->catalog[*tensor]);
    }
}

void OverviewPanel::exportReport() {
    askToSaveReport(this, m_session, "verdict.html", {m_verdict.diagnosis->catalog},
                    [diagnosis = m_verdict.diagnosis](ReportFormat format, const Job& job) {
                        return diagnosisReport(*diagnosis, format, job);
                    });
}

} // namespace dumpscope::ui
