#include "core/source/archive/probe.h"

#include "core/base/text.h"
#include "core/source/archive/archive_reader.h"
#include "core/source/archive/packed_name.h"

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::uint64_t kMostProbed = 256 * kMiB;
constexpr std::uint64_t kCostOfEntry = 4 * kKiB;

/// Where the entries of an archive lie once it is unpacked: in `folder`, without the start of their paths.
struct Destination {
    std::string pathOf(const ArchiveEntry& entry) const {
        return joinPath(folder, std::string_view(entry.path).substr(std::min(skipped, entry.path.size())));
    }

    std::string folder;
    std::size_t skipped = 0;
};

/// It may have been unpacked here or in a folder of its name, and packed from any folder above.
std::optional<Destination> findDestination(const std::string& folder, std::string_view stem,
                                           const ArchiveEntry& entry) {
    std::size_t skipped = 0;
    for (const std::string_view part : split(entry.path, '/')) {
        for (const Destination& candidate : {Destination{joinPath(folder, stem), skipped}, {folder, skipped}}) {
            if (stampOf(candidate.pathOf(entry))) {
                return candidate;
            }
        }
        skipped += part.size() + 1;
    }
    return std::nullopt;
}

/// Once `compared` has passed the limit, only the size counts.
bool hasSameContent(ArchiveReader& reader, const ArchiveEntry& entry, const std::string& path,
                    std::uint64_t& compared) {
    const Result<File> file = File::open(path);
    if (!file || (entry.size != 0 && file->size() != entry.size)) {
        return false;
    }
    if (compared > kMostProbed) {
        return true;
    }
    bool differs = false;
    Buffer scratch;
    (void)reader.readContent([&](std::uint64_t offset, Bytes bytes) -> Result<> {
        differs = asText(file->view(offset, bytes.size(), scratch).value_or(Bytes())) != asText(bytes);
        compared += bytes.size();
        return differs || compared > kMostProbed ? cancelled() : Result<>();
    });
    return !differs;
}

bool isDumpFile(const ArchiveEntry& entry) {
    const std::string_view name = afterLast(entry.path, '/');
    return entry.kind == ArchiveEntry::Kind::File && !name.starts_with('.') && looksLikeDumpData(name);
}

} // namespace

bool Probe::isCurrent(const FileStamp& archive) const {
    const auto exists = [](const std::string& path) { return stampOf(path).has_value(); };
    return stamp.hash() == archive.hash() && std::ranges::all_of(originals, exists);
}

Probe probeArchive(const File& file, std::string_view stem, const UnpackJob& job) {
    using enum Probe::Verdict;
    const std::string folder = file.path().substr(0, file.path().rfind('/'));
    Probe probe{.problem = {.file = file.path(),
                            .message = Message(
                                "no dump file is among its first entries, so it was not read; open it by its name"),
                            .kind = ProblemKind::PassedOver},
                .stamp = file.stamp()};
    ArchiveReader reader(file, std::min(kMostProbed, job.budget.left()), job.stop, nullptr);
    std::optional<Destination> destination;
    std::uint64_t cost = 0;
    bool isAtEnd = false;
    // An unpacking may have been broken off. Where entries can be skipped, a copy is therefore followed to its end.
    const auto mayGoOn = [&] {
        const bool isFollowed = probe.verdict == IsCopy && reader.canSkip();
        return cost <= job.budget.left() && (isFollowed || cost <= kMostProbed);
    };
    for (; mayGoOn(); cost += kCostOfEntry) {
        const Result<std::optional<ArchiveEntry>> entry = reader.next();
        if (!entry && reader.bytesDecompressed() <= kMostProbed) {
            probe.problem = {file.path(), entry.error().message};
        }
        isAtEnd = entry && !*entry;
        if (!entry || !*entry) {
            break;
        }
        if (!isDumpFile(**entry)) {
            continue;
        }
        if (!destination) {
            destination = findDestination(folder, stem, **entry);
        }
        if (!destination || !hasSameContent(reader, **entry, destination->pathOf(**entry), cost)) {
            return {.verdict = HoldsDumpData, .stamp = file.stamp()};
        }
        probe.verdict = IsCopy;
        probe.originals.resize(std::min<std::size_t>(probe.originals.size(), 1));
        probe.originals.push_back(destination->pathOf(**entry));
    }
    if (isAtEnd && probe.verdict == Unknown) {
        probe.verdict = HoldsOtherFiles;
    } else if (!isAtEnd && probe.verdict == IsCopy && probe.problem.kind == ProblemKind::PassedOver) {
        probe.verdict = Unknown;
        probe.problem.message =
            Message("its start lies unpacked beside it, and the rest was not read; open it by its name");
    }
    // The archives within one share its budget, and there may be very many.
    (void)job.budget.spend(std::max(cost, reader.bytesDecompressed()));
    return probe;
}

bool hasArchiveContent(const File& file) {
    ArchiveReader reader(file, kMiB, {}, nullptr);
    const Result<std::optional<ArchiveEntry>> first = reader.next();
    if (!first || !*first) {
        return false;
    }
    const std::string& path = (*first)->path;
    const bool isTorchFile = path.ends_with("/data.pkl");
    const bool isNumpyFile = path.ends_with(".npy") && path.find('/') == std::string::npos;
    return !isTorchFile && !isNumpyFile;
}

} // namespace dumpscope
