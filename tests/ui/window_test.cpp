#include "core/base/output.h"
#include "core/formats/json.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets/histogram_plot.h"
#include "ui/widgets/text.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QListWidget>
#include <QMimeData>
#include <QPushButton>
#include <QStandardPaths>
#include <QTreeView>

#include <filesystem>

namespace dumpscope::test {
namespace {

using enum Direction;
using testing::ElementsAre;
using testing::HasSubstr;

class SmallRun : public Window {
protected:
    SmallRun() {
        for (const int step : {0, 1}) {
            dump.write(cannPath(0, step, "Mul", "a", 1),
                       containerFile("Net/first/Mul-op1",
                                     {floats(Input, {1, 2, 2}), floats(Output, {step == 0 ? 4.0F : 900.0F})}));
            dump.write(cannPath(0, step, "Log", "b", 2),
                       containerFile("Net/<b>second/Log-op2", {floats(Output, {-1, step == 0 ? 0 : NAN})}));
        }
    }

    void addWatchpoint(const QString& condition, const QString& field = {}, const QString& value = {}) {
        showTab("Watchpoints");
        click("Add watchpoint");
        choose("condition", condition);
        if (!field.isEmpty()) {
            type(field, value);
        }
        click("OK");
    }
};

TEST_F(SmallRun, GoesFromTheFolderDialogToAnExportedReport) {
    click("Open folder");
    enterPath(dump.path());
    EXPECT_THAT(column("Tensors", "Max"), ElementsAre("2", "4", "0", "2", "900", "-1"));
    EXPECT_EQ(textOf("Coverage"), "rank 0; steps 0-1; 4 operator executions; 6 tensors   ·   1 bad tensor");

    clickCell("Tensors", 0, "Operator");
    EXPECT_EQ(textOf("Operator name"), "Net/first/Mul-op1");
    EXPECT_EQ(find<QAbstractItemView>("Inputs and outputs")->model()->rowCount(), 2);
    const Histogram& histogram = static_cast<ui::HistogramPlot*>(find("Histogram"))->histogram();
    EXPECT_EQ(std::pair(histogram.bins.at(0), histogram.bins.back()), std::pair(std::uint64_t{1}, std::uint64_t{2}));

    addWatchpoint("Has NaN or Inf");
    addWatchpoint("Too large", "max_gt", "1e2");
    EXPECT_THAT(column("Hits", "Result"), ElementsAre("maximum 900 > 100", "1 NaN of 2"));
    choose("Step", "Step 0");
    clickCell("Hits", 1, "Operator");
    EXPECT_EQ(selectedTensor(), "Net/<b>second/Log-op2 output 0, step 1, rank 0");
    EXPECT_EQ(textOf("Operator name"), "Net/<b>second/Log-op2");
    EXPECT_EQ(find<QAbstractItemView>("Tensors")->currentIndex().row(), 2);
    press(Qt::Key_F8);
    EXPECT_EQ(selectedTensor(), "Net/first/Mul-op1 output 0, step 1, rank 0");

    for (const char* name : {"hits.csv", "hits.json", "hits.html"}) {
        click("Export report");
        enterPath(home / name);
    }
    EXPECT_THAT(home.read("hits.csv"), HasSubstr("hit,1,0,1,Net/first/Mul-op1,Mul,0,output,0,,too_large,,max=900,"));
    EXPECT_EQ(jsonItems(jsonMember(must(parseJson(home.read("hits.json"))), "hits")).size(), 2);
    EXPECT_THAT(home.read("hits.html"), testing::AllOf(HasSubstr("2 hits in 11 checks"),
                                                       HasSubstr("Incomplete: 1 more check could not be made")));
}

TEST_F(SmallRun, SortsFiltersAndKeepsTheSelection) {
    open(dump.path());
    clickCell("Tensors", 1, "Operator");
    clickHeader("Tensors", "Min");
    EXPECT_THAT(column("Tensors", "Min"), ElementsAre("-1", "-1", "1", "1", "4", "900"));
    EXPECT_EQ(find<QAbstractItemView>("Tensors")->currentIndex().row(), 4);
    choose("Step", "Step 1");
    EXPECT_EQ(selectedTensor(), "Net/first/Mul-op1 output 0, step 1, rank 0");
    press(QKeySequence::Back);
    EXPECT_EQ(selectedTensor(), "Net/first/Mul-op1 output 0, step 0, rank 0");
    choose("Step", "All steps");
    type("Search", "LOG");
    EXPECT_THAT(column("Tensors", "NaN"), ElementsAre("0", "1"));
    click("Only bad values");
    EXPECT_THAT(column("Tensors", "NaN"), ElementsAre("1"));
}

TEST_F(SmallRun, AScopeNarrowsTheTable) {
    open(dump.path());
    auto* scopes = find<QTreeView>("Scopes");
    const QAbstractItemModel* model = scopes->model();
    const QModelIndex second = model->index(1, 0, model->index(0, 0, model->index(0, 0)));
    EXPECT_EQ(second.siblingAtColumn(1).data().toString(), "1");
    QTest::mouseClick(scopes->viewport(), Qt::LeftButton, {}, scopes->visualRect(second).center());
    settle();
    EXPECT_THAT(column("Tensors", "Operator type"), ElementsAre("Log", "Log"));
}

TEST_F(SmallRun, TheEditorValidatesAndCountsAsYouType) {
    open(dump.path());
    click("Add watchpoint");
    choose("condition", "Maximum above");
    const QPushButton* ok = window->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
    EXPECT_EQ(textOf("Status"), "Fill in “Maximum above”.");
    type("threshold", "1,5");
    EXPECT_THAT(textOf("Status"), HasSubstr("is not a number"));
    EXPECT_FALSE(ok->isEnabled());
    type("threshold", "1.5");
    type("nodes", "Net/first");
    EXPECT_EQ(textOf("Status"), "Applies to 4 of 6 tensors.");
    type("nodes", "Mul-op7");
    EXPECT_THAT(textOf("Status"), HasSubstr("the nearest is \"Mul-op1\""));
    EXPECT_TRUE(ok->isEnabled());
}

TEST_F(SmallRun, WatchpointsUndoLoadSaveAndSurviveARestart) {
    open(dump.path());
    addWatchpoint("Has NaN");
    showTab("Watchpoints");
    clickCell("Watchpoints", 0, "Hits");
    click("Duplicate");
    clickCell("Watchpoints", 0, "Name");
    EXPECT_THAT(column("Watchpoints", "Hits"), ElementsAre("", "1"));
    click("Delete");
    EXPECT_THAT(column("Watchpoints", "Name"), ElementsAre("has_nan 2"));
    click("Undo");
    click("Save");
    enterPath(home / "mine.toml");
    EXPECT_THAT(home.read("mine.toml"), HasSubstr("enabled = false"));

    restart();
    QTest::mouseClick(find<QListWidget>("Recent dumps")->viewport(), Qt::LeftButton, {}, {20, 10});
    settle();
    EXPECT_THAT(column("Watchpoints", "Hits"), ElementsAre("", "1"));
    showTab("Watchpoints");
    click("Load");
    enterPath(home.write("wrong.toml", "[[watchpoint]]\ncondition = 'has_nam'"));
    EXPECT_THAT(textOf("Notice"), HasSubstr("line 2"));
    EXPECT_EQ(column("Watchpoints", "Name").size(), 2);
}

TEST_F(SmallRun, TheFirstHitOfASavedWatchpointUnfoldsTheHits) {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/dumpscope";
    ASSERT_TRUE(QDir().mkpath(folder));
    must(writeFile(folder.toStdString() + "/watchpoints.toml", "[[watchpoint]]\ncondition = 'has_nan'"));
    restart();
    open(dump.path());
    EXPECT_TRUE(find<QWidget>("Hits")->isVisible());
}

TEST_F(SmallRun, HitsGroupAndUncheckedHaveReasons) {
    open(dump.path());
    addWatchpoint("Maximum above", "threshold", "3");
    choose("Grouping", "By step");
    EXPECT_THAT(column("Hits", "Operator"),
                ElementsAre(HasSubstr("Step 0"), "Mul-op1", HasSubstr("Step 1"), "Mul-op1"));
    clickCell("Hits", 0, "Operator");
    EXPECT_EQ(column("Hits", "Operator").size(), 3);
    choose("Hits or unchecked", "Unchecked");
    EXPECT_THAT(column("Hits", "Result"), ElementsAre("", "1 NaN of 2; the finite elements do not hit"));
}

TEST_F(SmallRun, FollowsARunningJob) {
    open(dump.path());
    addWatchpoint("Has NaN");
    clickCell("Tensors", 4, "Operator");
    click("Follow");
    dump.write(cannPath(0, 0, "Add", "half", 7), "half");
    dump.write(cannPath(0, 0, "Add", "new", 8), containerFile("new", {floats(Output, {NAN})}));
    ASSERT_TRUE(QTest::qWaitFor([this] { return column("Hits", "Operator").size() == 2; }, 60'000));
    settle();
    EXPECT_EQ(selectedTensor(), "Net/first/Mul-op1 output 0, step 1, rank 0");
    EXPECT_THAT(column("Problems", "Cause"), ElementsAre());
    click("Follow");
    EXPECT_THAT(column("Problems", "File"), ElementsAre(HasSubstr("Add.half")));
}

TEST_F(SmallRun, ShowsAGapBelowTheVerdict) {
    window->session().open({dump.path()});
    settle();
    EXPECT_FALSE(find("Gaps")->isVisible());
    dump.write(cannPath(1, 0, "Mul", "a", 1), containerFile("Net/first/Mul-op1", {floats(Input, {1, 2, 2})}));
    press(QKeySequence::Refresh);
    EXPECT_TRUE(find("Gaps")->isVisible());
    EXPECT_THAT(textOf("Gaps"), testing::AllOf(HasSubstr("rank 1 lacks step 1"), HasSubstr("rank 1 is cut short")));
}

TEST_F(SmallRun, KeepsAFollowedHitWhoseFileIsOverwritten) {
    open(dump.path());
    addWatchpoint("Has NaN");
    click("Follow");
    dump.write(cannPath(0, 1, "Log", "b", 2), containerFile("Net/<b>second/Log-op2", {floats(Output, {-1, 2, 3})}));
    EXPECT_TRUE(QTest::qWaitFor(
        [this] { return textOf("Outcome of the check").find("since changed") != std::string::npos; }, 60'000));
}

TEST_F(SmallRun, WritesNothingIntoTheReference) {
    const TempFolder reference;
    const std::string file = reference.write(cannPath(0, 0, "Mul", "a", 1), containerFile("a", {floats(Output, {4})}));
    open(dump.path());
    window->comparison().setReference({reference.path()});
    settle();
    clickCell("Tensors", 0, "Operator");
    click("Export");
    enterPath(file + ".npy");
    EXPECT_THAT(textOf("Notice"), HasSubstr("never written to"));
    EXPECT_FALSE(std::filesystem::exists(file + ".npy"));
}

TEST_F(SmallRun, SavesAnEditThatIsStillWaitingWhenItCloses) {
    window->watch().add({.name = "first"});
    window->watch().add({.name = "second"});
    restart();
    EXPECT_EQ(window->watch().set().watchpoints.size(), 2);
}

TEST_F(SmallRun, OpensWhatIsDroppedAndExportsATensor) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(ui::toQt(dump / cannPath(0, 1, "Mul", "a", 1)))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.get(), &enter);
    QCoreApplication::sendEvent(window.get(), &drop);
    settle();
    clickCell("Tensors", 0, "Operator");
    click("Export");
    enterPath(home / "x");
    EXPECT_EQ(home.read("x.npy").substr(128), bytesOf<float>({1, 2, 2}));
}

TEST_F(Window, ShowsProblemsAndLetsTheUserTypeAnEntry) {
    dump.write("Add.a.1.2.1767225600000000", containerFile("a", {{Input, {}, halves({1, 3})}}));
    dump.write("Add.b.2.2.1767225600000001", "");
    open(dump.path());
    EXPECT_TRUE(find("Problems")->isVisible());
    EXPECT_THAT(column("Problems", "Cause"), ElementsAre("the file is empty"));
    clickCell("Tensors", 0, "Operator");
    EXPECT_THAT(column("Tensors", "Type"), ElementsAre("bytes"));
    click("Set type");
    choose("type", "float16");
    click("OK");
    EXPECT_THAT(column("Tensors", "Mean"), ElementsAre("2"));
    EXPECT_EQ(textOf("Notes on the tensor"), "The shape was not recorded: shown flat.");
}

TEST_F(Window, AStoppedLoadSaysSoAndResumes) {
    dump.write("large/a.npy", floatNpy({1}));
    startLongScan();
    window->session().cancel();
    settle();
    EXPECT_EQ(window->session().state(), ui::Session::State::Stopped);
    EXPECT_THAT(textOf("Coverage"), HasSubstr("stopped"));

    std::filesystem::remove(dump / "large/zeros.npy");
    click("Resume the scan");
    EXPECT_EQ(window->session().state(), ui::Session::State::Ready);
    EXPECT_THAT(column("Tensors", "Mean"), ElementsAre("1"));
    open(dump / "missing");
    EXPECT_THAT(textOf("Notice"), HasSubstr("missing: cannot be opened"));
}

TEST_F(Window, OpensTheDemo) {
    click("Try the demo");
    EXPECT_THAT(window->windowTitle().toStdString(), HasSubstr("synthetic"));
    EXPECT_THAT(textOf("Coverage"), HasSubstr("ranks 0-1; steps 0-3"));
}

TEST_F(Window, VerifiesTheDemoAndShowsItsWrongKernel) {
    click("Try the demo");
    EXPECT_THAT(textOf("Result of the verification"), HasSubstr("Wrong result in"));
    EXPECT_THAT(textOf("Details of the wrong result"), HasSubstr("the last 2 columns of 10"));
    EXPECT_TRUE(find("Map of the error")->isVisible());
    EXPECT_THAT(selectedTensor(), HasSubstr("MatMul"));
    click("Show the wrong tensor");
    EXPECT_THAT(selectedTensor(), HasSubstr("Square"));
}

TEST_F(Window, ACancelReachesALoadThatIsStillWaiting) {
    dump.write("a.npy", floatNpy({1}));
    window->session().open({dump.path()});
    window->session().reload();
    window->session().cancel();
    settle();
    EXPECT_EQ(window->session().state(), ui::Session::State::Stopped);
}

} // namespace
} // namespace dumpscope::test
