#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/catalog/records.h"

// A user's word on which operators are the same in two runs: a CSV file of names.
namespace dumpscope {

constexpr std::uint64_t kMaxMappingSize = 256 * kMiB;

struct MappedName {
    /// Empty for "nothing". One that ends in `*` stands for all names that begin so.
    std::string op;
    std::optional<std::pair<Direction, std::uint32_t>> port;

    bool isPrefix() const { return op.ends_with('*'); }
    bool operator==(const MappedName&) const = default;
};

struct Mapping {
    struct Entry {
        MappedName subject;
        MappedName reference;

        bool operator==(const Entry&) const = default;
    };

    std::string file;
    std::vector<Entry> entries;
};

/// Takes two columns, or the vendor's table with `NPUDump` and `GroundTruth`. A heading of the user's own stays as the
/// first entry.
Result<Mapping> readMapping(const std::string& path);

} // namespace dumpscope
