#pragma once

#include "core/base/text.h"
#include "core/catalog/chunk.h"

#include <map>

namespace dumpscope {

/// Bytes of a file that belong to one step.
struct FileSection {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// The files directly in one folder.
struct Folder {
    std::string pathOf(std::string_view name) const { return joinPath(path, name); }
    /// The path to judge its place in a dump by. It need not exist.
    const std::string& layoutPath() const { return unpackedPath.empty() ? path : unpackedPath; }

    /// Absolute, without a closing slash.
    std::string path;
    std::vector<std::string> names;
    /// The user named these files, so they are read whatever they are called.
    bool filesWereChosen = false;
    /// Short names from mapping.csv that were taken off the list as copies of other files, and are not missing.
    std::vector<std::string> mappedCopies;
    /// For each file that holds several steps, by name: where the step of this folder lies in it.
    std::map<std::string, std::vector<FileSection>, std::less<>> sections;
    /// Set for a folder in an archive: the path that it would have if that were unpacked.
    std::string unpackedPath;
};

/// A folder with dump files, and what its path says about them.
struct PlacedFolder {
    Folder folder;
    std::optional<std::uint32_t> graph;
    /// The folder above it that is named after its rank, if there is one.
    std::string rankFolder;
    /// Its files were written after a kernel fault, whatever their names.
    bool holdsExceptions = false;
};

/// What a folder's path says, as it is taken apart from its end. What is left of it in the end is the run.
struct FolderPath {
    /// The last part of the path that is left, or one before it.
    std::string_view back(std::size_t skipped = 0) const;
    std::string_view pop();

    std::string_view rest;
    /// Tells apart runs that share a folder.
    std::string runSuffix;
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> rank;
    std::optional<std::int64_t> graph;
    std::string rankFolder;
    /// The name of a folder that tells when dumping was set up: YYYYMMDDhhmmss.
    std::string time;
    /// It was set up again for every step.
    bool timeIsOfStep = false;
    /// The id of the process that wrote it. Two processes of one rank belong to different runs.
    std::optional<std::int64_t> process;
    bool holdsExceptions = false;
};

/// The number after `word`, with or without an underscore: "rank_3", "step12".
std::optional<std::int64_t> numberAfter(std::string_view text, std::string_view word);

inline std::optional<std::int64_t> numberOf(std::string_view text) {
    return numberAfter(text, "");
}

/// The rank that a folder is named after: "rank0", "device_0", "worldsize8_global_rank0".
std::optional<std::int64_t> rankOfLabel(std::string_view name);

/// Whether two values of `FolderPath::time` are so close that one job may have made both.
bool areMomentsApart(std::string_view a, std::string_view b);

/// The names of the files and folders directly in a folder, sorted and without hidden ones. None if it cannot be
/// listed.
std::vector<std::string> entriesOf(const std::string& folder);

} // namespace dumpscope
