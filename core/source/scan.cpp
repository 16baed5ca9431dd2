#include "core/source/scan.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/source/value_source.h"

namespace dumpscope {
namespace {

std::string_view hostOf(const TensorView& tensor) {
    return valuesOf(tensor).host();
}

Result<Catalog> scanAll(const Catalog& catalog, std::vector<TensorView> pending, const Job& job) {
    std::uint64_t bytes = 0;
    for (const TensorView& tensor : pending) {
        bytes += bytesToRead(tensor.form());
    }
    ProgressMeter meter(job, translated("Scanning values"), bytes);
    std::vector<std::span<const TensorView>> byHost;
    if (!std::ranges::is_sorted(pending, {}, hostOf)) {
        std::ranges::stable_sort(pending, {}, hostOf);
    }
    for (auto first = pending.begin(); first != pending.end(); first += std::ssize(byHost.back())) {
        byHost.emplace_back(first, std::ranges::upper_bound(pending, hostOf(*first), {}, hostOf));
    }
    std::vector<Result<>> outcomes(byHost.size());
    parallelFor(byHost.size(),
                [&](std::size_t i) { outcomes[i] = valuesOf(byHost[i].front()).scan(byHost[i], job, meter); });
    for (const Result<>& outcome : outcomes) {
        RETURN_IF_ERROR(outcome);
    }
    if (job.stopped()) {
        return cancelled();
    }
    return catalog.latest();
}

} // namespace

Result<TensorView> scanTensor(const TensorView& tensor, const Job& job, ProgressMeter* meter) {
    if (const TensorView latest = tensor.latest(); !latest.awaitsScan()) {
        return latest;
    }
    const Result<Summary> summary = valuesOf(tensor).summary(tensor, job, meter);
    if (summary) {
        tensor.setSummary(*summary);
        return tensor.latest();
    }
    if (!summary.error().cancelled) {
        tensor.setUnreadable(summary.error());
    }
    return tl::make_unexpected(summary.error());
}

Result<Histogram> histogramOf(const TensorView& tensor, std::size_t maxBins, const Job& job) {
    ASSIGN_OR_RETURN(const TensorView scanned, scanTensor(tensor, job));
    if (!scanned.hasElements()) {
        return fail(scanned.reasonForNoValues());
    }
    return valuesOf(scanned).histogram(scanned, *scanned.statistics().computed(), maxBins, job);
}

Result<Catalog> scan(const Catalog& catalog, std::span<const TensorId> tensors, const Job& job) {
    std::vector<TensorView> pending;
    for (const TensorId id : tensors) {
        if (const TensorView tensor = catalog[id].latest(); tensor.awaitsScan()) {
            pending.push_back(tensor);
        }
    }
    return scanAll(catalog, std::move(pending), job);
}

Result<Catalog> scan(const Catalog& catalog, const Job& job) {
    std::vector<TensorView> pending;
    const Catalog latest = catalog.latest();
    for (std::size_t chunk = 0; chunk < latest.chunks().size(); ++chunk) {
        if (!latest.chunks()[chunk]->statistics.mayChange()) {
            continue;
        }
        latest.forEachIn(chunk, [&](const TensorView& tensor) {
            if (tensor.awaitsScan()) {
                pending.push_back(tensor);
            }
        });
    }
    return scanAll(catalog, std::move(pending), job);
}

} // namespace dumpscope
