#include "ui/session/selection_history.h"

namespace dumpscope::ui {
namespace {

constexpr std::size_t kMostEntries = 100;

} // namespace

std::optional<TensorId> SelectionHistory::current() const {
    return m_hasSelection ? std::optional(m_entries[m_position]) : std::nullopt;
}

void SelectionHistory::select(TensorId tensor, bool keepsCurrent) {
    const bool replacesCurrent = m_hasSelection && !keepsCurrent;
    m_hasSelection = true;
    if (!m_entries.empty()) {
        if (m_entries[m_position] == tensor) {
            return;
        }
        m_entries.resize(replacesCurrent ? m_position : m_position + 1);
    }
    if (m_entries.size() == kMostEntries) {
        m_entries.erase(m_entries.begin());
    }
    m_position = m_entries.size();
    m_entries.push_back(tensor);
}

void SelectionHistory::deselect() {
    m_hasSelection = false;
}

bool SelectionHistory::canGo(int direction) const {
    if (direction > 0) {
        return m_position + 1 < m_entries.size();
    }
    return m_hasSelection ? m_position > 0 : !m_entries.empty();
}

void SelectionHistory::go(int direction) {
    if (direction > 0) {
        ++m_position;
    } else if (m_hasSelection) {
        --m_position;
    }
    m_hasSelection = true;
}

} // namespace dumpscope::ui
