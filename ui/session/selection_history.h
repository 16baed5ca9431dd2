#pragma once

#include "core/catalog/catalog.h"

#include <optional>
#include <vector>

namespace dumpscope::ui {

/// The selected tensor, and those that Back and Forward lead to.
class SelectionHistory {
public:
    std::optional<TensorId> current() const;

    /// Drops what lay ahead. Unless `keepsCurrent`, the tensor takes the place of the current one.
    void select(TensorId tensor, bool keepsCurrent);
    /// Leaves no tensor selected, and forgets nothing: Back leads to the tensor that was selected.
    void deselect();

    /// `direction` is -1 for Back and 1 for Forward.
    bool canGo(int direction) const;
    void go(int direction);

private:
    std::vector<TensorId> m_entries;
    std::size_t m_position = 0;
    bool m_hasSelection = false;
};

} // namespace dumpscope::ui
