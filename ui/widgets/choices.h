#pragma once

#include <QComboBox>

#include <initializer_list>
#include <utility>

// Combo boxes whose items stand for the values of an enum.
namespace dumpscope::ui {

template <class Enum>
void addChoices(QComboBox* box, std::initializer_list<std::pair<Enum, QString>> choices) {
    for (const auto& [value, text] : choices) {
        box->addItem(text, static_cast<int>(value));
    }
}

template <class Enum>
Enum currentChoice(const QComboBox* box) {
    return static_cast<Enum>(box->currentData().toInt());
}

template <class Enum>
void setCurrentChoice(QComboBox* box, Enum value) {
    box->setCurrentIndex(box->findData(static_cast<int>(value)));
}

} // namespace dumpscope::ui
