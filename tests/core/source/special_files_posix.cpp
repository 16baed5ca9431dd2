#include "core/base/output.h"
#include "core/source/write_guard.h"
#include "tests/support/dump_files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>

namespace dumpscope::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(SpecialFiles, LoopsArePassedOverAndFifosReported) {
    const TempFolder folder;
    folder.write("run/layer.npy", floatNpy({1}));
    folder.write("beside/secret.npy", floatNpy({1}));
    fs::create_directory_symlink(".", folder / "run/self");
    fs::create_directory_symlink("..", folder / "run/up");
    fs::create_directory_symlink("/", folder / "run/root");
    fs::create_symlink("nowhere", folder / "run/gone.npy");
    ASSERT_EQ(::mkfifo((folder / "run/pipe.npy").c_str(), 0600), 0);
    const Catalog catalog = openDump(folder / "run");
    EXPECT_THAT(tensorNames(catalog), ElementsAre("gone output 0", "layer output 0", "pipe output 0"));
    EXPECT_THAT(problemTexts(catalog),
                ElementsAre(HasSubstr("gone.npy: cannot be opened"), HasSubstr("pipe.npy: not a regular file")));
}

TEST(SpecialFiles, ALinkToALostRankIsReported) {
    const TempFolder folder;
    folder.write("step0/rank0/layer.npy", floatNpy({1}));
    fs::create_directory_symlink("/unmounted/rank1", folder / "step0/rank1");
    EXPECT_THAT(problemTexts(openDump(folder.path())),
                ElementsAre(HasSubstr("rank1: it is a link to something that is not there")));
}

TEST(SpecialFiles, ALinkDoesNotLeadAWriteIntoTheDump) {
    const TempFolder folder;
    folder.write("run/step0/layer.npy", floatNpy({1}));
    fs::create_directory_symlink("run/step0", folder / "link");
    const Catalog catalog = openDump(folder / "run");
    EXPECT_THAT(errorOf(refuseInsideDump(catalog, folder / "link/new/report.html")), HasSubstr("inside the dump"));
    EXPECT_THAT(errorOf(refuseInsideDump(catalog, folder / "new/../link/report.html")), HasSubstr("inside the dump"));
    EXPECT_TRUE(refuseInsideDump(catalog, folder / "new/report.html"));
}

#ifdef __linux__
TEST(SpecialFiles, AFailedWriteIsAnError) {
    EXPECT_THAT(errorOf(writeFile("/dev/full", "text")), HasSubstr("No space left"));
}
#endif

} // namespace
} // namespace dumpscope::test
