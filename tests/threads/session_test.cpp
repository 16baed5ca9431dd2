#include "tests/threads/event_loop.h"
#include "tests/threads/ranks_run.h"
#include "ui/session/compare_controller.h"
#include "ui/session/config_controller.h"
#include "ui/session/diagnosis_controller.h"
#include "ui/session/watch_controller.h"

#include <gmock/gmock.h>

#include <array>
#include <random>
#include <thread>

namespace dumpscope::test {
namespace {

/// All that the window has but its widgets.
class Analyses : public testing::Test {
protected:
    Analyses() { watch.add({.name = "Overflow"}); }
    ~Analyses() override { ui::JobLane::dropAll(); }

    void expectFinalResults() {
        settle();
        ASSERT_EQ(session.state(), ui::Session::State::Ready);
        EXPECT_EQ(session.coverage().scanned, RanksRun::kTensors);
        const TensorId last(RanksRun::kTensors - 1);
        ASSERT_EQ(diagnosis.result()->findings.size(), 1);
        EXPECT_EQ(diagnosis.result()->findings.front().tensor, last);
        EXPECT_THAT(watch.result()->tensorsHit(), testing::ElementsAre(last));
        ASSERT_NE(compare.result(), nullptr);
        EXPECT_EQ(compare.result()->count(Agreement::Differs), 1);
        EXPECT_EQ(watch.result()->trace, diagnosis.result()->trace);
        EXPECT_EQ(compare.result()->subjectTrace, diagnosis.result()->trace);
    }

    void compareWithFirstRank() { compare.setSettings({.reference = session.paths(), .ranks = NumberSet::only(0)}); }

    RanksRun run;
    ui::Session session;
    ui::DiagnosisController diagnosis{session};
    ui::WatchController watch{session};
    ui::CompareController compare{session};
    ui::ConfigController config{session};
};

TEST_F(Analyses, RunSideBySideOnOneSnapshot) {
    session.open({run.folder.path()});
    compareWithFirstRank();
    expectFinalResults();
}

TEST_F(Analyses, EndRightAfterAnyMixOfRequests) {
    std::mt19937 random(1);
    const auto readEverything = [&] {
        session.catalog().forEach([&](const TensorView& tensor) { session.select(tensor); });
        EXPECT_LE(coverageOf(session.catalog()).scanned, session.catalog().size());
    };
    const std::array<std::function<void()>, 8> requests{
        [&] { session.open({run.folder.path()}); },
        [&] { session.reload(); },
        [&] { session.cancel(); },
        [&] { session.setFollowing(!session.isFollowing()); },
        [&] { session.setFilter({.steps = NumberSet::only(static_cast<std::int64_t>(random() % 2))}); },
        [&] { compare.setReference({run.folder.path()}); },
        [&] { watch.addRecommended(); },
        readEverything};
    for (int round = 0; round < 200; ++round) {
        requests.at(random() % requests.size())();
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 4000));
        QCoreApplication::processEvents();
    }

    session.setFollowing(false);
    settle();
    watch.change("reset", {.watchpoints = {{.name = "Overflow"}}});
    session.open({run.folder.path()});
    compareWithFirstRank();
    expectFinalResults();
}

} // namespace
} // namespace dumpscope::test
