#pragma once

#include <QAbstractTableModel>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QTimer>

namespace dumpscope::ui {

/// Beside Qt's own roles, `CellDelegate` draws these.
enum CellRole : std::uint16_t {
    /// A colour, drawn as a dot before the text. A transparent one only keeps the room.
    MarkRole = Qt::UserRole,
    /// The text is a name whose scopes are dimmed, and shortened first.
    IsNameRole,
    /// It is drawn in the colour of links.
    IsLinkRole,
    /// The row is a heading, and this text runs across all its cells.
    HeadingRole,
};

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

/// Draws a name so that its telling end stays in view.
void paintName(QPainter& painter, QRect rect, const QString& name, const QColor& color);
void paintMark(QPainter& painter, const QRect& rect, const QColor& color);

struct TableColumn {
    QString title;
    /// In widths of a digit.
    int width;
    bool isNumber = false;
    QString toolTip = {};
};

/// Supplies headers and alignment from a list of columns.
class TableModel : public QAbstractTableModel {
public:
    TableModel(std::vector<TableColumn> columns, QObject* parent);

    const std::vector<TableColumn>& columns() const { return m_columns; }

    int rowCount(const QModelIndex& parent = {}) const final { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const final;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const final;

    /// Qt takes a while to make room for very many rows, so views are told of those over several turns of the event
    /// loop. This counts them all.
    int wholeRowCount() const { return m_wholeRows; }
    /// Tells the views of the first `rows` rows now.
    void announce(int rows);

protected:
    /// A tooltip is plain text here, and is the cell's own text unless this gives another.
    virtual QVariant cell(int row, int column, int role) const = 0;

    /// Calls `change`, after which there are `newRows` rows, and tells the views without resetting their position.
    void update(int newRows, const std::function<void()>& change);

private:
    std::vector<TableColumn> m_columns;
    int m_rows = 0;
    int m_wholeRows = 0;
    /// The most rows that the views have had.
    int m_room = 0;
    QTimer m_growth;
};

/// The look and the habits of every table: whole rows, Ctrl+C, and words in place of an empty space.
class TableView : public QTableView {
public:
    /// `stretched` is the column that takes up spare width.
    TableView(TableModel* model, int stretched, const QString& accessibleName);

    void setPlaceholder(const QString& text);
    /// A click on a heading sets the sort indicator, and a third one clears it. The owner does the sorting.
    void makeSortable();
    void setColumnShown(int column, bool shown);
    /// Selects a row and brings it into view. Any other number clears the selection.
    void showRow(int row);
    /// In rising order.
    std::vector<int> selectedRowNumbers() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void stretch();

    TableModel* m_model;
    int m_stretched;
    QString m_placeholder;
};

/// Dimmed words in the middle of a view that has nothing to show.
void paintPlaceholder(QWidget* widget, const QString& text);

} // namespace dumpscope::ui
