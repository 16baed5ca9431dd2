#include "core/catalog/graph_set.h"
#include "tests/support/chain_run.h"
#include "tests/ui/window_fixture.h"
#include "ui/config/config_dialog.h"
#include "ui/graph/graph_canvas.h"
#include "ui/session/verify_controller.h"

#include <QDialog>

#include <stop_token>

namespace dumpscope::test {
namespace {

using testing::HasSubstr;

/// b/Neg is in the graph, and was not dumped.
class PartlyDumpedGraph : public Window {
protected:
    PartlyDumpedGraph() {
        run.add("a/Mul", {in({1, 2}), in({2, 3}), out({2, 6})});
        run.add("b/Exp", {in({2, 6}), out({7.39, 403.4})});
        run.folder.write(kGeGraphName, geChain());
        open(run.folder.path());
        showTab("Graph");
    }

    void clickNode(const std::string& name) {
        auto* canvas = window->findChild<ui::GraphCanvas*>();
        const ui::DiagramPainter& painter = canvas->painter();
        const auto node = std::ranges::find(painter.graph->nodes, name, &GraphNode::name);
        const Outline::ItemId item = painter.outline->itemOf(NodeId(node - painter.graph->nodes.begin())).value();
        QTest::mouseClick(canvas, Qt::LeftButton, {}, canvas->rectOf(item).value().center().toPoint());
        settle();
    }

    RunWriter run;
};

TEST_F(PartlyDumpedGraph, AClickOnANodeThatWasNotDumpedKeepsTheHistory) {
    clickNode("a/Mul");
    clickNode("b/Exp");
    clickNode("b/Neg");
    EXPECT_EQ(textOf("Operator name"), "b/Neg");
    EXPECT_EQ(selectedTensor(), "nothing");

    press(QKeySequence::Back);
    EXPECT_EQ(textOf("Operator name"), "b/Exp");
    press(QKeySequence::Back);
    EXPECT_EQ(textOf("Operator name"), "a/Mul");

    clickNode("b/Neg");
    press(QKeySequence::Forward);
    EXPECT_EQ(textOf("Operator name"), "b/Exp");
}

/// Its graph takes far longer to parse than the tests wait, and is not needed to read or diagnose the dump.
class HugeGraph : public Window {
protected:
    HugeGraph() {
        run.add("a/Mul", {in({1, 2}), out({2, 6})});
        const std::string ports = gePort("input", {2}) + gePort("output", {2});
        std::string operators;
        for (int i = 0; i < 400'000; ++i) {
            operators += "op { name: \"n" + std::to_string(i) + "\" type: \"Neg\" " + ports + "}\n";
        }
        run.folder.write(kGeGraphName, geGraph(operators));
        open(run.folder.path());
        catalog = window->session().catalog();
    }

    /// The operator panel asks for the graph.
    void startParsing() {
        window->session().select(catalog[TensorId()]);
        QTest::qWait(10);
    }

    /// A graph that was parsed to its end is kept, and given even to a job that is stopped.
    bool isParsed() const {
        std::stop_source stop;
        stop.request_stop();
        return catalog.graphs().load(0, {.stop = stop.get_token()}).has_value();
    }

    RunWriter run;
    Catalog catalog;
};

TEST_F(HugeGraph, ClosingTheWindowDoesNotWaitForIt) {
    startParsing();
    // This view's job waits for the operator panel's.
    window->showView("graph");
    ASSERT_FALSE(window->isSettled());
    window.reset();
    EXPECT_FALSE(isParsed());
}

TEST_F(HugeGraph, ClosingTheDumpDoesNotWaitForIt) {
    startParsing();
    window->showView("graph");
    window->session().close();
    settle();
    EXPECT_FALSE(isParsed());
}

TEST_F(HugeGraph, ClosingADialogDoesNotWaitForIt) {
    startParsing();
    ui::openConfigDialog(window.get(), window->session(), {});
    QTest::qWait(10);
    delete find<QDialog>("configDialog");
    window.reset();
    EXPECT_FALSE(isParsed());
}

TEST_F(Window, ALostHostEndsTheVerification) {
    RunWriter run;
    writeChainRun(run);
    open(run.folder.path());
    ui::VerifyController verification(window->session(), window->diagnosis());
    verification.start();
    window->session().loseHost();
    settle();

    EXPECT_FALSE(verification.isRunning());
    EXPECT_TRUE(verification.isStopped());
}

TEST_F(Window, AllAnalysesShareOneTrace) {
    RunWriter run;
    RunWriter reference;
    writeChainRun(run);
    writeChainRun(reference);
    window->watch().add({.name = "Overflow"});
    window->session().open({run.folder.path()});
    window->comparison().setReference({reference.folder.path()});
    settle();

    const std::shared_ptr<const Trace> trace = window->diagnosis().result()->trace;
    ASSERT_NE(trace, nullptr);
    EXPECT_EQ(trace->marks.size(), 3);
    EXPECT_EQ(window->watch().result()->trace, trace);
    EXPECT_EQ(window->comparison().result()->subjectTrace, trace);
    EXPECT_THAT(textOf("Verdict"), HasSubstr("Overflow in b (Exp)"));
}

} // namespace
} // namespace dumpscope::test
