#pragma once

#include "core/source/archive/unpack.h"

namespace dumpscope {

/// What the start of an archive that was found in a folder tells about it.
struct Probe {
    enum class Verdict : std::uint8_t {
        HoldsDumpData,
        /// Its dump files also lie unpacked beside it.
        IsCopy,
        HoldsOtherFiles,
        Unknown,
    };

    /// Whether a probe of a file with this stamp would give the same.
    bool isCurrent(const FileStamp& archive) const;

    Verdict verdict = Verdict::Unknown;
    /// Why it is unknown.
    Error problem;
    FileStamp stamp;
    /// Of a copy: the first and the last file that were found equal.
    std::vector<std::string> originals;
};

/// Reads at most 256 MiB of content, and stores nothing. `stem` is the archive's name without its extensions.
Probe probeArchive(const File& file, std::string_view stem, const UnpackJob& job);

/// Whether a file whose name says nothing is an archive. A tensor that is stored as a zip is none.
bool hasArchiveContent(const File& file);

} // namespace dumpscope
