#pragma once

#include "core/config/request.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;

namespace dumpscope::ui {

class DirectionBox;

/// The fields that say what the next run should dump.
class RequestForm : public QWidget {
    Q_OBJECT

public:
    explicit RequestForm(const ConfigRequest& request);

    /// Takes effect unless the request or the user has chosen one.
    void suggestKind(ConfigKind kind);
    /// Marks a field that cannot be read.
    Result<ConfigRequest> request();

Q_SIGNALS:
    void changed();

private:
    QComboBox* addChoice(const QString& label, const QString& name, QComboBox* box);
    QLineEdit* addField(const QString& label, const QString& name, const std::string& text, const QString& placeholder);

    QFormLayout* m_form;
    QComboBox* m_kind;
    QComboBox* m_mode;
    QPlainTextEdit* m_operators;
    QComboBox* m_producers;
    DirectionBox* m_direction;
    QLineEdit* m_steps;
    QLineEdit* m_ranks;
    QLineEdit* m_path;
    QLineEdit* m_model;
    bool m_kindIsChosen;
};

} // namespace dumpscope::ui
