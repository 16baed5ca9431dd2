#include "ui/config/request_form.h"

#include "ui/widgets/direction_box.h"
#include "ui/widgets/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace dumpscope::ui {
namespace {

constexpr int kMostProducers = 9;

Result<NumberSet> numbersIn(QLineEdit* field) {
    Result<NumberSet> numbers = NumberSet::parse(field->text().toStdString());
    setStyleProperty(field, "wrong", !numbers);
    return numbers;
}

} // namespace

RequestForm::RequestForm(const ConfigRequest& request)
    : m_form(new QFormLayout(this)), m_operators(new QPlainTextEdit), m_kindIsChosen(request.kind.has_value()) {
    m_form->setContentsMargins({});
    m_form->setHorizontalSpacing(14);
    m_kind = addChoice(tr("&Format"), "configKind", new QComboBox);
    for (const ConfigKind kind : {ConfigKind::Acl, ConfigKind::GeOptions, ConfigKind::MindSpore, ConfigKind::Msprobe}) {
        addChoices<ConfigKind>(m_kind, {{kind, toQt(textsOf(kind).title)}});
    }
    setCurrentChoice(m_kind, request.kind.value_or(ConfigKind::Acl));
    connect(m_kind, &QComboBox::activated, this, [this] { m_kindIsChosen = true; });
    m_mode = addChoice(tr("&Dump"), "configMode", new QComboBox);
    addChoices<DumpMode>(m_mode, {{DumpMode::Tensors, tr("Tensors")},
                                  {DumpMode::Statistics, tr("Statistics")},
                                  {DumpMode::Overflow, tr("Operators that overflow")},
                                  {DumpMode::Exception, tr("The operator that fails")}});
    setCurrentChoice(m_mode, request.mode);

    m_operators->setObjectName("configOperators");
    m_operators->setProperty("role", "field");
    m_operators->setPlaceholderText(tr("All. Or one name, scope or glob on each line"));
    m_operators->setTabChangesFocus(true);
    m_operators->setFixedHeight(4 * fontMetrics().lineSpacing() + 18);
    m_operators->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_operators->setPlainText(joinedText(request.operators, "\n"));
    m_form->addRow(tr("Op&erators"), m_operators);
    connect(m_operators, &QPlainTextEdit::textChanged, this, &RequestForm::changed);

    m_producers = addChoice(tr("&Producers"), "configProducers", new QComboBox);
    m_producers->addItems({tr("None"), tr("The direct ones")});
    for (int depth = 2; depth <= kMostProducers; ++depth) {
        m_producers->addItem(toQt(translatedPlural("Up to {} operator back", "Up to {} operators back", depth)));
    }
    m_producers->setCurrentIndex(static_cast<int>(request.producers));
    m_direction = new DirectionBox(request.io);
    addChoice(tr("&Tensors"), "configDirection", m_direction);
    m_steps = addField(tr("Step&s"), "configSteps", request.steps.text(), tr("All. Or such as 0|5-8"));
    m_ranks = addField(tr("&Ranks"), "configRanks", request.ranks.text(), tr("All"));
    m_path = addField(tr("Dump pat&h"), "configPath", request.dumpPath, tr("On the machine that runs the job"));
    m_model = addField(tr("&Model"), "configModel", request.model, tr("As the graph or the dump names it"));
}

QComboBox* RequestForm::addChoice(const QString& label, const QString& name, QComboBox* box) {
    box->setObjectName(name);

    m_form->addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, &RequestForm::changed);
    return box;
}

QLineEdit* RequestForm::addField(const QString& label, const QString& name, const std::string& text,
                                 const QString& placeholder) {
    auto* field = new QLineEdit(toQt(text));
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    m_form->addRow(label, field);
    connect(field, &QLineEdit::textChanged, this, &RequestForm::changed);
    return field;
}

void RequestForm::suggestKind(ConfigKind kind) {
    if (!m_kindIsChosen) {
        setCurrentChoice(m_kind, kind);
    }
}

Result<ConfigRequest> RequestForm::request() {

    ConfigRequest request{.kind = currentChoice<ConfigKind>(m_kind),
                          .mode = currentChoice<DumpMode>(m_mode),
                          .operators = splitText(m_operators->toPlainText(), '\n'),
                          .producers = static_cast<std::uint32_t>(m_producers->currentIndex()),
                          .io = m_direction->direction(),
                          .dumpPath = m_path->text().trimmed().toStdString(),
                          .model = m_model->text().trimmed().toStdString()};
    const bool namesOperators = request.mode == DumpMode::Tensors || request.mode == DumpMode::Statistics;
    m_operators->setEnabled(namesOperators);
    m_producers->setEnabled(namesOperators);
    ASSIGN_OR_RETURN(request.steps, numbersIn(m_steps));
    ASSIGN_OR_RETURN(request.ranks, numbersIn(m_ranks));
    return request;
}

} // namespace dumpscope::ui
