#pragma once

#include "ui/session/session.h"

#include <QScrollArea>

#include <array>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace dumpscope::ui {

class ElidedLabel;
class StatisticsGrid;
class HistogramPlot;
class LinkList;
class PortList;
class WatchController;
class WrappedText;

/// The selected operator: its inputs and outputs, and the statistics and histogram of the selected one.
class OperatorPanel : public QScrollArea {
public:
    OperatorPanel(Session& session, WatchController& watch);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void addButtons(QVBoxLayout* layout, WatchController& watch);
    void showSelection();
    void showStatistics();
    void showNode(const OperatorContext& node);
    void showContext(const OperatorContext& context);
    void loadContext();
    void computeHistogram(const TensorView& tensor);

    Session& m_session;
    ElidedLabel* m_title;
    WrappedText* m_name;
    WrappedText* m_place;
    PortList* m_ports;
    StatisticsGrid* m_statistics;
    WrappedText* m_notes;
    HistogramPlot* m_histogram;
    QPushButton* m_export = nullptr;
    QPushButton* m_setType = nullptr;
    QLabel* m_sourceHeading;
    WrappedText* m_source;
    WrappedText* m_attributes;
    QWidget* m_tensorPart;
    /// Producers, then consumers.
    std::array<std::pair<QLabel*, LinkList*>, 2> m_neighbours{};
    JobLane m_contextLane;
    JobLane m_lane;
};

} // namespace dumpscope::ui
