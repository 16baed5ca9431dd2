#include "core/source/scan.h"

#include "core/base/language.h"
#include "core/base/pool.h"
#include "core/source/value_source.h"

namespace dumpscope {
namespace {

Result<> scanAll(const std::vector<TensorView>& pending, const Job& job) {
    std::uint64_t bytes = 0;
    for (const TensorView& tensor : pending) {
        bytes += bytesToRead(tensor.form());
    }
    ProgressMeter meter(job, translated("Scanning values"), bytes);
    parallelFor(pending.size(), [&](std::size_t i) {
        if (!job.stopped()) {
            (void)scanTensor(pending[i], job, &meter);
        }
    });
    if (job.stopped()) {
        return cancelled();
    }
    return {};
}

} // namespace

Result<> scanTensor(const TensorView& tensor, const Job& job, ProgressMeter* meter) {
    if (!tensor.awaitsScan()) {
        return {};
    }
    const Result<Summary> summary = valuesOf(tensor).summary(tensor, job, meter);
    if (summary) {
        tensor.setSummary(*summary);
        return {};
    }
    if (!summary.error().cancelled) {
        tensor.setUnreadable(summary.error());
    }
    return tl::make_unexpected(summary.error());
}

Result<Histogram> histogramOf(const TensorView& tensor, std::size_t maxBins, const Job& job) {
    RETURN_IF_ERROR(scanTensor(tensor, job));
    if (!tensor.hasElements()) {
        return fail(std::string(tensor.whyNoValues()));
    }
    return valuesOf(tensor).histogram(tensor, *tensor.statistics().computed(), maxBins, job);
}

Result<> scan(const Catalog& catalog, std::span<const TensorId> tensors, const Job& job) {
    std::vector<TensorView> pending;
    for (const TensorId id : tensors) {
        if (const TensorView tensor = catalog[id]; tensor.awaitsScan()) {
            pending.push_back(tensor);
        }
    }
    return scanAll(pending, job);
}

Result<> scan(const Catalog& catalog, const Job& job) {
    std::vector<TensorView> pending;
    catalog.forEach([&](const TensorView& tensor) {
        if (tensor.awaitsScan()) {
            pending.push_back(tensor);
        }
    });
    return scanAll(pending, job);
}

} // namespace dumpscope
