#pragma once

#include "ui/session/watch_controller.h"

#include <QDialog>

class QComboBox;
class QDialogButtonBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace dumpscope::ui {

class DirectionBox;

/// The tensor's operator, and its side of it.
Selector selectorFor(const TensorView& tensor);

void askToAddWatchpoint(QWidget* parent, const Session& session, WatchController& watch, Selector selector = {});
void askToEditWatchpoint(QWidget* parent, const Session& session, WatchController& watch, std::size_t index);

/// Edits one watchpoint. It can be accepted only while that is free of mistakes.
class WatchpointEditor : public QDialog {
    Q_OBJECT

public:
    /// `others` has the categories, and the names that are taken.
    WatchpointEditor(QWidget* parent, Catalog catalog, WatchSet others, Watchpoint watchpoint);

    const Watchpoint& watchpoint() const { return m_watchpoint; }

private:
    void addConditionRows();
    void addSelectorRows();
    QLineEdit* addField(const QString& label, const char* key, const QString& text, const QString& placeholder);
    void showParameters();
    void pickScope();
    std::optional<Mistake> readFields();
    std::optional<Mistake> readParameters();
    void validate();

    Catalog m_catalog;
    WatchSet m_others;
    Watchpoint m_watchpoint;
    QFormLayout* m_form;
    QComboBox* m_condition;
    QLabel* m_description;
    std::vector<QWidget*> m_parameterFields;
    QPlainTextEdit* m_nodes;
    DirectionBox* m_direction;
    QComboBox* m_category;
    QLineEdit* m_types = nullptr;
    std::vector<std::pair<QLineEdit*, NumberSet Selector::*>> m_numberFields;
    QLineEdit* m_name = nullptr;
    QLabel* m_status;
    QDialogButtonBox* m_buttons;
    JobLane m_scopeLane;
    JobLane m_countLane;
};

} // namespace dumpscope::ui
