#pragma once

#include "core/catalog/node_pattern.h"
#include "core/watch/watchpoint.h"

#include <deque>

namespace dumpscope {

/// Tests tensors of one catalog against a selector, from any number of threads.
class SelectorMatcher {
public:
    SelectorMatcher(const Catalog& catalog, Selector selector, const Categories& categories);

    bool matches(const TensorView& tensor) const;

private:
    /// Case-blind globs, of which any may match.
    class Globs {
    public:
        Globs(const StringPool& strings, std::span<const std::string> globs);
        bool empty() const { return m_globs.empty(); }
        bool matches(StringId text) const;

    private:
        const StringPool& m_strings;
        std::vector<std::string> m_globs;
        StringMemo m_memo;
    };

    struct CategoryGlobs {
        Globs types;
        Globs names;
        Globs arguments;
        Globs exclude;

        bool matches(const TensorView& tensor) const;
    };

    Selector m_selector;
    NodeMatcher m_nodes;
    Globs m_types;
    std::deque<CategoryGlobs> m_categories;
};

std::size_t countSelected(const Catalog& catalog, const Selector& selector, const Categories& categories);

/// A message for each part of the selector that matches nothing in the catalog, or for the whole if only that does not.
std::vector<std::string> findIdleParts(const Catalog& catalog, const Selector& selector, const Categories& categories);

/// Such as "ranks 2-3, step 9": the chosen ranks that the catalog lacks, and the chosen ranges of steps of which it has
/// none, as a job may dump only every so many steps. Empty if there are none.
std::string absentPlacesText(const Catalog& catalog, const Selector& selector);

} // namespace dumpscope
