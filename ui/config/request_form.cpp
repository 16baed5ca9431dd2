#include "ui/config/request_form.h"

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
    QStringList kinds;
    for (const ConfigKindTexts& kind : kConfigKinds) {
        kinds << toQt(kind.title);
    }
    m_kind = addChoice(tr("&Format"), "configKind", kinds, static_cast<int>(request.kind.value_or(ConfigKind::Acl)));
    connect(m_kind, &QComboBox::activated, this, [this] { m_kindIsChosen = true; });
    m_mode = addChoice(tr("&Dump"), "configMode",
                       {tr("Tensors"), tr("Statistics"), tr("Operators that overflow"), tr("The operator that fails")},
                       static_cast<int>(request.mode));

    m_operators->setObjectName("configOperators");
    m_operators->setProperty("role", "field");
    m_operators->setPlaceholderText(tr("All. Or one name, scope or glob on each line"));
    m_operators->setTabChangesFocus(true);
    m_operators->setFixedHeight(4 * fontMetrics().lineSpacing() + 18);
    m_operators->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_operators->setPlainText(joinedText(request.operators, "\n"));
    m_form->addRow(tr("Op&erators"), m_operators);
    connect(m_operators, &QPlainTextEdit::textChanged, this, &RequestForm::changed);

    QStringList depths{tr("None"), tr("The direct ones")};
    for (int depth = 2; depth <= kMostProducers; ++depth) {
        depths << tr("Up to %1 operators back").arg(depth);
    }
    m_producers = addChoice(tr("&Producers"), "configProducers", depths, static_cast<int>(request.producers));
    m_direction = addChoice(tr("&Tensors"), "configDirection", {tr("Inputs"), tr("Outputs"), tr("Inputs and outputs")},
                            request.io ? static_cast<int>(*request.io) : 2);
    m_steps = addField(tr("Step&s"), "configSteps", request.steps.text(), tr("All. Or such as 0|5-8"));
    m_ranks = addField(tr("&Ranks"), "configRanks", request.ranks.text(), tr("All"));
    m_path = addField(tr("Dump pat&h"), "configPath", request.dumpPath, tr("On the machine that runs the job"));
    m_model = addField(tr("&Model"), "configModel", request.model, tr("As the graph or the dump names it"));
}

QComboBox* RequestForm::addChoice(const QString& label, const QString& name, const QStringList& items, int current) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    box->setCurrentIndex(current);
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
        m_kind->setCurrentIndex(static_cast<int>(kind));
    }
}

Result<ConfigRequest> RequestForm::request() {
    const int direction = m_direction->currentIndex();
    ConfigRequest request{.kind = static_cast<ConfigKind>(m_kind->currentIndex()),
                          .mode = static_cast<DumpMode>(m_mode->currentIndex()),
                          .operators = splitText(m_operators->toPlainText(), '\n'),
                          .producers = static_cast<std::uint32_t>(m_producers->currentIndex()),
                          .io = direction < 2 ? std::optional(static_cast<Direction>(direction)) : std::nullopt,
                          .dumpPath = m_path->text().trimmed().toStdString(),
                          .model = m_model->text().trimmed().toStdString()};
    m_operators->setEnabled(request.mode < DumpMode::Overflow);
    m_producers->setEnabled(request.mode < DumpMode::Overflow);
    ASSIGN_OR_RETURN(request.steps, numbersIn(m_steps));
    ASSIGN_OR_RETURN(request.ranks, numbersIn(m_ranks));
    return request;
}

} // namespace dumpscope::ui
