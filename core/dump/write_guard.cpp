#include "core/dump/write_guard.h"

#include "core/base/text.h"
#include "core/dump/dump_file.h"

#include <algorithm>

namespace dumpscope {

Result<> refuseInsideDump(const Catalog& catalog, const std::string& path) {
    const std::string target = resolvedPath(path);
    const auto above = [](const std::string& inner) { return inner.substr(0, inner.rfind('/')); };
    const std::map<std::string, bool>& folders = catalog.notes().folders;
    bool inside = folders.contains(target) ||
                  (folders.contains(above(target)) && classify(afterLast(target, '/')).kind != FileKind::Other) ||
                  std::ranges::count(catalog.notes().paths, target) > 0 ||
                  (folders.empty() && std::ranges::count(catalog.notes().bundles, target) > 0);
    for (std::string folder = target; !inside && folder.find('/') != std::string::npos; folder = above(folder)) {
        inside = folders.contains(folder) && folders.at(folder);
    }
    return inside ? fail(path, "this is inside the dump, which is never written to; choose another place") : Result<>();
}

} // namespace dumpscope
