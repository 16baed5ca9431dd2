#include "core/dump/write_guard.h"

#include "core/dump/dump_file.h"

#include <algorithm>
#include <filesystem>

namespace dumpscope {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const std::string& path) {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    return real.has_filename() ? real : real.parent_path();
}

} // namespace

Result<> refuseInsideDump(const Catalog& catalog, const std::string& path) {
    const fs::path target = resolved(path);
    const std::map<std::string, bool>& folders = catalog.notes().folders;
    bool inside =
        folders.contains(target) ||
        (folders.contains(target.parent_path()) && classify(target.filename().string()).kind != FileKind::Other) ||
        std::ranges::count(catalog.notes().paths, target.string()) > 0 ||
        (folders.empty() && std::ranges::count(catalog.notes().bundles, target.string()) > 0);
    for (fs::path above = target; !inside && above.has_relative_path(); above = above.parent_path()) {
        inside = folders.contains(above) && folders.at(above);
    }
    return inside ? fail(path, "this is inside the dump, which is never written to; choose another place") : Result<>();
}

} // namespace dumpscope
