#include "ui/watch/categories_dialog.h"

#include "ui/session/watch_controller.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace dumpscope::ui {

void editCategories(QWidget* parent, WatchController& watch) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QObject::tr("Categories of tensors"));
    dialog->setMinimumWidth(640);
    const auto categories = std::make_shared<Categories>(watch.set().categories);
    auto* which = new QComboBox;
    for (const auto& [name, rule] : *categories) {
        which->addItem(toQt(name));
    }
    const auto current = [=]() -> Category& { return categories->at(which->currentText().toStdString()); };
    QLabel* help = plainLabel(QObject::tr("Each field is a list of globs, separated by commas, in any letter case. A "
                                          "tensor is in the category if its "
                                          "operator matches both the types and the names, or if its argument matches."),
                              "dim");
    help->setWordWrap(true);

    auto* form = new QFormLayout(dialog);
    form->addRow(QObject::tr("&Category"), which);
    QDialogButtonBox* buttons = dialogButtons(dialog);
    QPushButton* restore = buttons->addButton(QDialogButtonBox::RestoreDefaults);
    QObject::connect(restore, &QPushButton::clicked, dialog, [=] {
        for (const auto& [name, rule] : defaultCategories()) {
            (*categories)[name] = rule;
        }
    });
    for (const auto& [label, list] : {std::pair(QObject::tr("Operator &types"), &Category::types),
                                      {QObject::tr("Operator &names"), &Category::names},
                                      {QObject::tr("Or &arguments"), &Category::arguments},
                                      {QObject::tr("&Except names"), &Category::exclude}}) {
        auto* field = new QLineEdit;
        const auto fill = [=, globs = list] {
            field->setText(joinedText(current().*globs, ", "));
            field->setCursorPosition(0);
        };
        QObject::connect(which, &QComboBox::currentIndexChanged, field, fill);
        QObject::connect(restore, &QPushButton::clicked, field, fill);
        QObject::connect(field, &QLineEdit::textEdited, dialog,
                         [=, globs = list](const QString& text) { current().*globs = splitText(text, ','); });
        fill();
        form->addRow(label, field);
    }
    form->addRow(help);
    form->addRow(buttons);
    QObject::connect(dialog, &QDialog::accepted, &watch, [=, &watch] {
        watch.change(QObject::tr("edit categories"), {watch.set().watchpoints, *categories});
    });
    dialog->open();
}

} // namespace dumpscope::ui
