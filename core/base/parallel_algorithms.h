#pragma once

#include "core/base/pool.h"

#include <algorithm>
#include <atomic>
#include <span>

namespace dumpscope {

/// Runs both, at once if a thread is free. That thread helps with the loops of `longer` afterwards.
template <class Longer, class Shorter>
void parallelInvoke(Longer longer, Shorter shorter) {
    parallelFor(2, [&](std::size_t which) {
        if (which == 0) {
            longer();
        } else {
            shorter();
        }
    });
}

/// As `std::sort`, on the worker pool.
template <class Item, class Less>
void parallelSort(std::span<Item> items, Less less) {
    constexpr std::size_t kSmallestPart = 4096;
    const std::size_t parts = std::clamp<std::size_t>(items.size() / kSmallestPart, 1, threadCount());
    const auto startOf = [&](std::size_t part) {
        return items.begin() + static_cast<std::ptrdiff_t>(items.size() * std::min(part, parts) / parts);
    };
    parallelFor(parts, [&](std::size_t part) { std::sort(startOf(part), startOf(part + 1), less); });
    for (std::size_t sorted = 1; sorted < parts; sorted *= 2) {
        parallelForRanges(parts, 2 * sorted, [&](std::size_t first, std::size_t end) {
            std::inplace_merge(startOf(first), startOf(first + sorted), startOf(end), less);
        });
    }
}

/// The index of the first item for which `test` holds, or the number of items.
template <class Item, class Test>
std::size_t parallelFindIf(std::span<Item> items, Test test) {
    constexpr std::size_t kItemsPerTask = 1024;
    std::atomic<std::size_t> first = items.size();
    parallelForRanges(items.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end && at < first; ++at) {
            if (test(items[at])) {
                std::size_t known = first;
                while (at < known && !first.compare_exchange_weak(known, at)) {
                }
            }
        }
    });
    return first;
}

} // namespace dumpscope
