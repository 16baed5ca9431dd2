#pragma once

#include "core/compare/pair_views.h"
#include "ui/widgets/table.h"

namespace dumpscope::ui {

struct PairRows {
    std::shared_ptr<const Comparison> comparison;
    std::vector<PairRow> rows;
};

class PairsModel : public TableModel {
public:
    enum Column : std::uint8_t {
        Step,
        Rank,
        Operator,
        Port,
        Verdict,
        Error,
        Added,
        Cosine,
        MaxAbsolute,
        Outside,
        Note
    };

    explicit PairsModel(QObject* parent);

    void setRows(PairRows rows);
    const PairRows& pairRows() const { return m_rows; }
    /// -1 if it is not listed.
    int rowOf(PairId pair) const;
    static PairSortKey sortKeyOf(int column);

protected:
    QVariant cell(int row, int column, int role) const override;

private:
    QVariant metricCell(const ComparedPair& pair, int column) const;

    PairRows m_rows;
};

} // namespace dumpscope::ui
