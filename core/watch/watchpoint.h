#pragma once

#include "core/base/number_set.h"
#include "core/catalog/records.h"
#include "core/watch/conditions.h"

#include <map>
#include <string>

namespace dumpscope {

/// Which tensors a watchpoint looks at. Every part that is set must match; within a list, any entry.
struct Selector {
    /// Names, scopes or globs.
    std::vector<std::string> nodes;
    /// Operator types or globs, in any letter case.
    std::vector<std::string> types;
    std::vector<std::string> categories;
    /// Absent for both inputs and outputs.
    std::optional<Direction> io;
    NumberSet ranks;
    NumberSet graphs;
    NumberSet steps;

    bool operator==(const Selector&) const = default;
};

struct Watchpoint {
    std::string name;
    const Condition* condition = findCondition("general_overflow");
    std::map<std::string, Number, std::less<>> parameters;
    Selector selector;
    bool enabled = true;

    /// As given, or else the parameter's fallback.
    std::optional<Number> valueOf(std::string_view parameter) const;

    bool operator==(const Watchpoint&) const = default;
};

/// A kind of tensor, by globs in any letter case. A tensor belongs to it if its argument matches, or if its operator
/// matches both `types` and `names` (where given); and no exclusion matches the operator's name.
/// In any list, words such as "@weight" and "@backward" match by what is known of the tensor.
struct Category {
    std::vector<std::string> types;
    std::vector<std::string> names;
    std::vector<std::string> arguments;
    std::vector<std::string> exclude;

    bool operator==(const Category&) const = default;
};

using Categories = std::map<std::string, Category, std::less<>>;

const Categories& defaultCategories();

/// The content of a watchpoint file.
struct WatchSet {
    std::vector<Watchpoint> watchpoints;
    Categories categories = defaultCategories();

    /// `wish`, or that with a number if a watchpoint has this name already.
    std::string freeName(std::string_view wish) const;

    /// Adds each under a free name, unless the same test of the same tensors is there already.
    void addMissing(std::vector<Watchpoint> others);

    bool operator==(const WatchSet&) const = default;
};

struct Mistake {
    /// The parameter or other key to blame; empty if something is missing.
    std::string key;
    Message message;
};

/// As a file spells them, or as an editor labels their fields.
enum class ParameterNaming : std::uint8_t { Key, Title };

std::optional<Mistake> findMistake(const Watchpoint& watchpoint, const Categories& categories,
                                   ParameterNaming naming = ParameterNaming::Key);

/// Takes integers exactly.
std::optional<Number> parseThreshold(std::string_view text);

} // namespace dumpscope
