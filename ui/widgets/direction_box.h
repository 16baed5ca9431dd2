#pragma once

#include "core/catalog/records.h"
#include "ui/widgets/choices.h"

#include <optional>

namespace dumpscope::ui {

/// Chooses inputs, outputs, or both, for which there is no direction.
class DirectionBox : public QComboBox {
public:
    explicit DirectionBox(std::optional<Direction> initial) {
        addChoices<Direction>(this, {{Direction::Input, tr("Inputs")}, {Direction::Output, tr("Outputs")}});
        addItem(tr("Inputs and outputs"));
        setCurrentIndex(initial ? findData(static_cast<int>(*initial)) : count() - 1);
    }

    std::optional<Direction> direction() const {
        return currentData().isValid() ? std::optional(currentChoice<Direction>(this)) : std::nullopt;
    }
};

} // namespace dumpscope::ui
