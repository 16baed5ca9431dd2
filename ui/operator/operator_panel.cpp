#include "ui/operator/operator_panel.h"

#include "core/formats/cann/container.h"
#include "core/source/scan.h"
#include "ui/operator/port_list.h"
#include "ui/operator/statistics_grid.h"
#include "ui/session/watch_controller.h"
#include "ui/tensor_table/tensor_actions.h"
#include "ui/tensor_table/tensor_text.h"
#include "ui/widgets/histogram_plot.h"
#include "ui/widgets/link_list.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace dumpscope::ui {
namespace {

constexpr std::size_t kBins = 56;

QString placeLine(const TensorView& tensor) {
    const Execution& op = tensor.execution();
    QStringList parts{toQt(placeText(tensor.place()))};
    for (const auto& [name, number] : {std::pair(QObject::tr("graph %1"), op.graph),
                                       {QObject::tr("stream %1"), op.stream},
                                       {QObject::tr("task %1"), op.task}}) {
        parts << (number ? name.arg(*number) : QString());
    }
    parts << (op.occurrence > 0 ? QObject::tr("execution %1").arg(op.occurrence + 1) : QString());
    parts << (op.isException ? QObject::tr("dumped after a kernel fault") : QString());
    parts.removeAll(QString());
    return parts.join(", ");
}

} // namespace

OperatorPanel::OperatorPanel(Session& session, WatchController& watch)
    : m_session(session), m_title(new ElidedLabel("title")), m_name(new WrappedText), m_place(new WrappedText("dim")),
      m_ports(new PortList), m_statistics(new StatisticsGrid), m_notes(new WrappedText("dim")),
      m_histogram(new HistogramPlot), m_sourceHeading(plainLabel(tr("Source"), "heading")), m_source(new WrappedText),
      m_attributes(new WrappedText), m_tensorPart(new QWidget) {
    setMinimumWidth(290);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setProperty("role", "surface");
    m_name->setAccessibleName(tr("Operator name"));
    m_notes->setAccessibleName(tr("Notes on the tensor"));
    m_source->setAccessibleName(tr("Source"));
    m_source->setFont(fixedFont());
    m_sourceHeading->setContentsMargins(0, 8, 0, 0);
    m_histogram->setFixedHeight(140);

    auto* content = new QWidget;
    content->setProperty("role", "surface");
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(14, 12, 14, 14);
    layout->setSpacing(5);
    auto* tensorLayout = new QVBoxLayout(m_tensorPart);
    tensorLayout->setContentsMargins(0, 5, 0, 0);
    tensorLayout->setSpacing(8);
    for (QWidget* part : std::initializer_list<QWidget*>{m_ports, m_statistics, m_notes, m_histogram}) {
        tensorLayout->addWidget(part);
    }
    addButtons(tensorLayout, watch);
    m_neighbours = {{{plainLabel({}, "heading"), new LinkList(tr("Producers"))},
                     {plainLabel({}, "heading"), new LinkList(tr("Consumers"))}}};
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_title, m_name, m_place, m_tensorPart, m_neighbours[0].first,
                                         m_neighbours[0].second, m_neighbours[1].first, m_neighbours[1].second}) {
        layout->addWidget(part);
    }
    for (QWidget* part : std::initializer_list<QWidget*>{plainLabel(tr("Details"), "heading"), m_attributes,
                                                         m_sourceHeading, m_source}) {
        layout->addWidget(part);
    }
    layout->addStretch();
    setWidget(content);

    connect(m_ports, &PortList::chosen, this, [this](const TensorView& tensor) { m_session.select(tensor); });
    connect(&session, &Session::selectionChanged, this, &OperatorPanel::showSelection);
    connect(&session, &Session::contentChanged, this, &OperatorPanel::showStatistics);
    connect(&session, &Session::stateChanged, this, &OperatorPanel::loadContext);
    connect(&session, &Session::nodeInspected, this, &OperatorPanel::showNode);
}

void OperatorPanel::addButtons(QVBoxLayout* layout, WatchController& watch) {
    auto* watchIt = new QPushButton(tr("Watch…"));
    m_export = new QPushButton(tr("Export…"));
    m_setType = new QPushButton(tr("Set type…"));
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(0, 4, 0, 8);
    for (QPushButton* button : {watchIt, m_export, m_setType}) {
        buttons->addWidget(button);
    }
    buttons->addStretch();
    layout->addLayout(buttons);
    connect(watchIt, &QPushButton::clicked, this, [this, &watch] { watch.addFor(this, *m_session.selection()); });
    connect(m_export, &QPushButton::clicked, this,
            [this] { exportTensorsAsNpy(this, m_session, m_session.catalog(), {m_session.selection()->id()}); });
    connect(m_setType, &QPushButton::clicked, this,
            [this] { askToReinterpret(this, m_session, *m_session.selection()); });
}

void OperatorPanel::paintEvent(QPaintEvent* /*event*/) {
    if (widget()->isHidden()) {
        paintPlaceholder(viewport(), tr("Select a tensor to see its operator, its figures and its histogram."));
    }
}

void OperatorPanel::showSelection() {
    const std::optional<TensorView> tensor = m_session.selection();
    widget()->setVisible(tensor.has_value());
    setVerticalScrollBarPolicy(tensor ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
    m_lane.drop();
    m_contextLane.drop();
    showStatistics();
    if (!tensor) {
        return;
    }
    m_title->setFullText(!tensor->opType().empty()         ? toQt(tensor->opType())
                         : tensor->execution().isException ? tr("Kernel arguments")
                                                           : tr("Tensor"));
    m_name->setContent(toQt(tensor->op()));
    m_place->setContent(placeLine(*tensor));
    m_export->setEnabled(tensor->content() == Content::Values);
    m_setType->setVisible(canReinterpret(*tensor));
    m_tensorPart->show();
    showContext({});
    loadContext();
    computeHistogram(*tensor);
}

void OperatorPanel::showStatistics() {
    const std::optional<TensorView> tensor = m_session.selection();
    m_ports->showTensor(m_session.catalog(), tensor);
    if (tensor) {
        m_statistics->showTensor(*tensor);
        m_statistics->setVisible(tensor->statistics().known() || tensor->hasElements());
        const bool isRecorded = tensor->statistics().recorded() != nullptr;
        const QString why = isRecorded
                                ? tr("These figures were recorded by the dump, which has no values for this tensor.")
                            : tensor->form().type() == ElementType::Untyped && tensor->content() == Content::Values
                                ? QString()
                                : sentence(tensor->whyNoValues());
        m_notes->setContent((why + " " + sentence(tensor->form().note())).trimmed());
    }
}

void OperatorPanel::showNode(const OperatorContext& node) {
    setVerticalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    widget()->show();
    m_tensorPart->hide();
    m_title->setFullText(toQt(node.type));
    m_name->setContent(toQt(node.name));
    m_place->setContent(m_session.catalog().size() > 0 ? tr("Not dumped in this step.") : QString());
    showContext(node);
}

void OperatorPanel::loadContext() {
    if (const std::optional<TensorView> tensor = m_session.selection()) {
        m_contextLane.run(
            [catalog = m_session.catalog(), id = tensor->id(), flows = m_session.flows()](const Job& job) {
                return flows->get(catalog, catalog[id].place(), job).map([&](const auto& flow) {
                    return contextOfExecution(catalog, *flow, id);
                });
            },
            [this](const Result<OperatorContext>& context) { showContext(context.value_or(OperatorContext())); });
    }
}

void OperatorPanel::showContext(const OperatorContext& context) {
    std::vector<Attribute> attributes;
    if (const std::optional<TensorView> tensor = m_session.selection()) {
        attributes = tensor->attributes();
        attributes.insert(attributes.begin(),
                          {{tr("device shape").toStdString(), shapeString(tensor->form().deviceShape()).toStdString()},
                           {tr("before fusion").toStdString(),
                            tensor->original().starts_with(tensor->op() + ":") ? "" : tensor->original()},
                           {tr("module").toStdString(), std::string(afterLast(tensor->scope(), '/'))},
                           {tr("file", "attribute").toStdString(), tensor->path()}});
    }
    attributes.insert(attributes.end(), context.attributes.begin(), context.attributes.end());
    attributes.push_back({std::string(kSourceAttribute), context.sourceLines});
    QString source;
    std::vector<std::pair<QString, QString>> lines;
    for (const auto& [name, value] : attributes) {
        if (!value.empty() && (name == kSourceAttribute || name == kLogAttribute)) {
            m_sourceHeading->setText(name == kSourceAttribute ? tr("Source") : tr("Log"));
            source = toQt(value);
        } else if (!value.empty()) {
            lines.emplace_back(toQt(name), toQt(value));
        }
    }
    m_sourceHeading->setVisible(!source.isEmpty());
    m_source->setContent(source.trimmed());
    m_attributes->setPairs(lines);

    for (const auto& [widgets, neighbours] :
         {std::pair(m_neighbours[0], &context.producers), std::pair(m_neighbours[1], &context.consumers)}) {
        std::vector<LinkList::Link> links;
        for (const OperatorContext::Neighbour& neighbour : *neighbours) {
            links.push_back({toQt(neighbour.name), [this, catalog = m_session.catalog(), id = neighbour.tensor] {
                                 m_session.reveal(catalog[id]);
                             }});
        }
        const bool isInferred = std::ranges::any_of(*neighbours, &OperatorContext::Neighbour::isInferred);
        widgets.first->setText(widgets.second->accessibleName() + (isInferred ? tr(" (inferred)") : QString()));
        widgets.first->setVisible(!links.empty());
        widgets.second->setLinks(std::move(links));
    }
}

void OperatorPanel::computeHistogram(const TensorView& tensor) {
    m_histogram->setVisible(tensor.hasElements());
    m_histogram->setMessage({});
    if (tensor.hasElements()) {
        m_lane.run([catalog = m_session.catalog(),
                    id = tensor.id()](const Job& job) { return histogramOf(catalog[id], kBins, job); },
                   [this](Result<Histogram> histogram) {
                       histogram ? m_histogram->setHistogram(std::move(*histogram))
                                 : m_histogram->setMessage(sentence(histogram.error().message.text()));
                       showStatistics();
                   });
    }
}

} // namespace dumpscope::ui
