#include "ui/widgets/table.h"

#include <QTest>

#include <gtest/gtest.h>

namespace dumpscope::test {
namespace {

class Numbers : public ui::TableModel {
public:
    Numbers() : TableModel({{"Number", 8}}, nullptr) {}
    void setCount(int count) {
        update(count, [] {});
    }

protected:
    QVariant cell(int row, int /*column*/, int role) const override {
        return role == Qt::DisplayRole ? row : QVariant();
    }
};

TEST(Table, TakesVeryManyRowsInSeveralTurnsAndCanSelectAnyAtOnce) {
    Numbers model;
    ui::TableView view(&model, 0, "Numbers");
    model.setCount(700'000);
    EXPECT_LT(model.rowCount(), 400'000);
    view.showRow(400'000);
    EXPECT_EQ(view.currentIndex().data(), 400'000);
    EXPECT_TRUE(QTest::qWaitFor([&] { return model.rowCount() == 700'000; }));
    model.setCount(5);
    EXPECT_EQ(model.rowCount(), 5);
    model.setCount(600'000);
    EXPECT_EQ(model.rowCount(), 600'000);
}

} // namespace
} // namespace dumpscope::test
