#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QFormLayout;
class QLabel;

namespace dumpscope::ui {

class LinkList;

/// Where the selected call stands in the model: its module, its pass and, for a backward call, the forward one.
class CallSummary : public QWidget {
public:
    explicit CallSummary(Session& session);

    /// Hides itself if no tensor is selected.
    void refresh();

private:
    void showModule(const std::string& module);
    void findForwardCall(const TensorView& tensor);

    Session& m_session;
    QFormLayout* m_form;
    LinkList* m_module;
    QLabel* m_pass;
    LinkList* m_forward;
    JobLane m_lane;
};

} // namespace dumpscope::ui
