#include "core/demo/demo.h"
#include "tests/support/aging.h"
#include "tests/support/ssh_server.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/welcome_page.h"
#include "ui/widgets/strings.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>

namespace dumpscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class RemoteWindow : public Window {
protected:
    RemoteWindow() {
        must(writeDemo(dump / "demo"));
        letFilesAge();
    }
    ~RemoteWindow() override { window.reset(); }

    bool noticeComesToSay(const std::string& words) const {
        return QTest::qWaitFor([&] { return textOf("Notice").find(words) != std::string::npos; }, 60'000);
    }

    SshServer ssh{DUMPSCOPE_CLI};
};

TEST_F(RemoteWindow, BrowsesAHostAndOpensAFolderWithOneConnection) {
    click("Open remote");
    find<QComboBox>("Host")->setEditText("node1");
    find<QLineEdit>("Path on the host")->setText(ui::toQt(dump.path()));
    click("Connect");
    EXPECT_THAT(rowsOf("Content of the folder"), testing::ElementsAre("..", "demo"));
    clickRow("Content of the folder", 1);
    click("Open");
    EXPECT_THAT(textOf("Verdict"), HasSubstr("Overflow in attention (MatMul-op4)"));
    EXPECT_THAT(ui::recentPaths(), Contains(ui::toQt("node1:" + (dump / "demo"))));
    EXPECT_EQ(ssh.connections(), 1);
}

TEST_F(RemoteWindow, OpeningWithoutBrowsingKeepsTheRememberedFolder) {
    const QStringList places{"node1", ui::toQt(dump / "demo")};
    QSettings().setValue("remote/places", places);
    click("Open remote");
    click("Open");
    EXPECT_THAT(ui::recentPaths(), Contains(ui::toQt("node1:" + (dump / "demo"))));
    EXPECT_EQ(QSettings().value("remote/places").toStringList(), places);
}

TEST_F(RemoteWindow, ExploresOnAfterALostConnection) {
    window->session().open({"node1:" + (dump / "demo")});
    settle();
    click("Show the element");
    EXPECT_THAT(textOf("Pattern"), HasSubstr("only [17, 17]"));
    const std::string selected = selectedTensor();

    ssh.cutConnections();
    ASSERT_TRUE(noticeComesToSay("was lost"));
    EXPECT_EQ(selectedTensor(), selected);
    window->selectWhenLoaded("*Softmax-op8");
    ASSERT_TRUE(noticeComesToSay("is back"));
    settle();
    EXPECT_THAT(textOf("Pattern"), HasSubstr("NaN"));
    EXPECT_THAT(*window->session().problems(), testing::IsEmpty());
}

TEST_F(RemoteWindow, KeepsWhatIsShownWhenAHostRefusesAndResumesOnReload) {
    window->session().open({"node1:" + (dump / "demo")});
    settle();
    const std::string key = ssh.folder().read("user_key.pub");
    ssh.folder().write("user_key.pub", "");
    ssh.cutConnections();
    ASSERT_TRUE(noticeComesToSay("out of reach"));
    settle();
    EXPECT_THAT(textOf("Verdict"), HasSubstr("Overflow in attention"));
    // A refused user is not asked again and again.
    EXPECT_EQ(ssh.connections(), 2);

    ssh.folder().write("user_key.pub", key);
    window->session().reload();
    settle();
    click("Show the element");
    EXPECT_THAT(textOf("Pattern"), HasSubstr("only [17, 17]"));
}

TEST_F(RemoteWindow, OffersAServerAndCopiesNothingUnasked) {
    ssh.setProgram("exit 127");
    window->session().open({"node1:" + (dump / "demo")});
    settle();
    const auto* offer = window->findChild<QMessageBox*>();
    ASSERT_NE(offer, nullptr);
    EXPECT_THAT(offer->text().toStdString(), HasSubstr("node1 needs dumpscope-cli"));
    click("Cancel");
    EXPECT_EQ(ssh.connections(), 1);
}

} // namespace
} // namespace dumpscope::test
