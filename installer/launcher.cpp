// The tarball's bin/dumpscope-cli. It is linked statically, and starts the real program through the loader and the
// libraries that the tarball carries. It needs neither a shell nor /proc, and leaves the environment as it is, so that
// a command started by --on-hit uses the machine's own libraries.

#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace {

constexpr int kCouldNotRun = 2;

int refuse(const std::string& file, const std::error_code& error) {
    const std::string message = "dumpscope-cli: " + file + ": " + error.message() +
                                "\nKeep the unpacked folder whole: link to bin/dumpscope-cli instead of copying it.\n";
    (void)std::fputs(message.c_str(), stderr);
    return kCouldNotRun;
}

} // namespace

int main(int argc, char** argv) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number.
    const char* startedAs = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
    std::error_code error;
    const std::filesystem::path self = std::filesystem::canonical(startedAs, error);
    if (error) {
        return refuse(startedAs, error);
    }
    const std::filesystem::path folder = self.parent_path().parent_path() / "lib/dumpscope";
    // This is a link to the loader. Its name is the one that ps and top show.
    const std::string loader = folder / "dumpscope-cli";
    const std::string program = folder / "program";

    // The loader expands $ORIGIN after splitting the list, so the folder's name may contain a colon.
    std::vector<const char*> arguments{loader.c_str(), "--library-path", "$ORIGIN", program.c_str()};
    arguments.insert(arguments.end(), argv + (argc > 0 ? 1 : 0), argv + argc);
    arguments.push_back(nullptr);
    ::execv(loader.c_str(), const_cast<char* const*>(arguments.data()));
    return refuse(loader, {errno, std::generic_category()});
}
