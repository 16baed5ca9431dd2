#pragma once

#include "core/base/system/heap.h"
#include "core/formats/plan.h"

#include <algorithm>
#include <array>
#include <span>

namespace dumpscope {

/// Most executions have no more files than this. The others are null.
inline std::array<const PlannedFile*, 4> firstFilesOf(const PlannedExecution& execution) {
    std::array<const PlannedFile*, 4> files{execution.file};
    std::copy_n(execution.parts.begin(), std::min(execution.parts.size(), files.size()), files.begin());
    for (std::size_t i = 0; i < execution.tensors.size() && i < files.size(); ++i) {
        files[i] = execution.tensors[i].file;
    }
    return files;
}

/// The files of a plan lie in the order in which they were listed, which is as good as random. This loads what the next
/// executions need, one pointer further for each that is nearer.
[[gnu::always_inline]] inline void prefetchAhead(std::span<const PlannedExecution> next, const StringPool& strings) {
    if (next.size() < 4) {
        return;
    }
    prefetch(&next[3]);
    prefetch(&strings[next[2].record.name]);
    for (const PlannedFile* file : firstFilesOf(next[2])) {
        prefetch(file);
    }
    prefetch(strings[next[1].record.name].data());
    for (const PlannedFile* file : firstFilesOf(next[1])) {
        prefetch(file != nullptr ? file->name.data() : nullptr);
    }
    for (const PlannedFile* file : firstFilesOf(next[0])) {
        if (file != nullptr) {
            FileRecord::prefetch(strings, file->name);
        }
    }
}

} // namespace dumpscope
