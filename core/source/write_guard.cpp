#include "core/source/write_guard.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/dump_format.h"

#include <algorithm>

namespace dumpscope {

Result<> refuseInsideDump(const Catalog& catalog, const std::string& path) {
    const std::string target = resolvedPath(path);
    const CatalogNotes& notes = catalog.notes();
    const auto isTarget = [&](const std::string& input) { return input == target || areSameFile(input, target); };
    bool inside = notes.folders.contains(target) || std::ranges::any_of(notes.paths, isTarget) ||
                  (notes.folders.empty() && std::ranges::any_of(notes.bundles, isTarget));
    const bool isNamedLikeDump = recogniseFile(afterLast(target, '/')).kind != FileKind::Other;
    for (std::size_t end = target.find('/'); !inside && end != std::string::npos; end = target.find('/', end + 1)) {
        const auto above = notes.folders.find(target.substr(0, end));
        inside = above != notes.folders.end() && (above->second || (isNamedLikeDump && end == target.rfind('/')));
    }
    return inside ? fail(path, Message("this is inside the dump, which is never written to; choose another place"))
                  : Result<>();
}

} // namespace dumpscope
