#include "core/explore/pattern.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/explore/plane.h"

#include <fmt/format.h>

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::int64_t kLongestFollowedAxis = std::int64_t{1} << 26;
constexpr std::size_t kMostListed = 4;

std::string axisLettersOf(const TensorForm& form) {
    const std::string letters(form.deviceShape() ? form.spec().logicalFormat : form.formatName());
    if (letters.empty() && form.formatName() == "NC1HWC0") {
        return "NCHW";
    }
    return letters == "NCHW" || letters == "NHWC" ? letters : "";
}

} // namespace

Pattern::Pattern(Shape shape, std::string axisLetters)
    : m_shape(shape.empty() ? Shape{1} : std::move(shape)), m_axisLetters(std::move(axisLetters)) {
    for (const std::int64_t extent : m_shape) {
        m_touched.emplace_back(extent <= kLongestFollowedAxis ? extent : 0);
    }
}

void Pattern::add(Range run) {
    m_reach = {m_count == 0 ? run.begin : m_reach.begin, run.end};
    m_count += run.size();
    const std::size_t last = m_shape.size() - 1;
    for (; run.size() > 0; run.begin = m_row.end) {
        if (run.begin >= m_row.end) {
            m_rowIndex = indexAt(m_shape, run.begin);
            m_row = {run.begin - m_rowIndex[last], run.begin - m_rowIndex[last] + m_shape[last]};
            ++m_rowsTouched;
            for (std::size_t axis = 0; axis < last; ++axis) {
                if (!m_touched[axis].empty()) {
                    m_touched[axis][m_rowIndex[axis]] = true;
                }
            }
        }
        const Range columns{run.begin - m_row.begin, std::min(run.end, m_row.end) - m_row.begin};
        m_isAboveDiagonal &= last > 0 && columns.begin > m_rowIndex[last - 1];
        if (!m_touched[last].empty()) {
            std::fill_n(m_touched[last].begin() + columns.begin, columns.size(), true);
        }
    }
}

std::string Pattern::nounOf(std::size_t axis, bool isPlural) const {
    const std::size_t rank = m_shape.size();
    const char letter = m_axisLetters.size() == rank ? m_axisLetters[axis]
                        : axis + 1 == rank           ? 'W'
                        : axis + 2 == rank           ? 'H'
                        : axis == 0                  ? 'N'
                                                     : '?';
    switch (rank == 1 ? 'E' : letter) {
    case 'N':
        return isPlural ? translated("batches") : translated("batch");
    case 'C':
        return isPlural ? translated("channels") : translated("channel");
    case 'H':
        return isPlural ? translated("rows") : translated("row");
    case 'W':
        return isPlural ? translated("columns") : translated("column");
    case 'E':
        return isPlural ? translated("elements") : translated("element");
    default:
        return isPlural ? translated("axis-{} slices", axis) : translated("axis-{} slice", axis);
    }
}

std::string Pattern::indicesText(std::size_t axis) const {
    const std::vector<bool>& touched = m_touched[axis];
    const std::int64_t count = std::ranges::count(touched, true);
    const std::int64_t first = std::ranges::find(touched, true) - touched.begin();
    const std::string noun = nounOf(axis);
    const std::string nouns = nounOf(axis, true);
    if (count == 1) {
        return fmt::format("{} {}", noun, first);
    }
    if (std::all_of(touched.begin() + first, touched.begin() + first + count, std::identity())) {
        return first == 0 || first + count == m_shape[axis]
                   ? translated("the {} {} {}", first == 0 ? translated("first") : translated("last"), countText(count),
                                nouns)
                   : translated("{} {} to {}", nouns, first, first + count - 1);
    }
    std::vector<std::int64_t> listed;
    for (std::int64_t at = first; at < m_shape[axis] && listed.size() <= kMostListed; ++at) {
        listed.insert(listed.end(), touched[at] ? 1 : 0, at);
    }
    return listed.size() <= kMostListed ? fmt::format("{} {}", nouns, fmt::join(listed, ", "))
                                        : translated("{} of {} {}", countText(count), countText(m_shape[axis]), nouns);
}

std::string Pattern::text() const {
    const std::size_t rank = m_shape.size();
    const std::int64_t total = *elementCount(m_shape);
    if (m_count == 0 || m_count == total) {
        return m_count == 0 ? translated("none") : translated("every element");
    }
    if (m_count == 1) {
        return translated("only ") + indexText(indexAt(m_shape, m_reach.begin));
    }
    // Innermost first, as in "row 2 of batch 1".
    std::vector<std::string> limits;
    std::int64_t spanned = 1;
    std::size_t limitedAxis = 0;
    for (std::size_t axis = rank; axis-- > 0;) {
        const std::int64_t touched =
            m_touched[axis].empty() ? m_shape[axis] : std::ranges::count(m_touched[axis], true);
        spanned *= touched;
        if (touched < m_shape[axis]) {
            limits.push_back(indicesText(axis));
            limitedAxis = axis;
        }
    }
    const std::string where = fmt::format("{}", fmt::join(limits, translated(" of ")));
    const bool isBlock = spanned == m_count;
    if (m_reach.size() == m_count && !(isBlock && rank > 1)) {
        return translated("one run of {} from offset {}", countText(m_count, translated("element")),
                          countText(m_reach.begin));
    }
    if (isBlock && rank > 1) {
        const bool isInEveryBatch = limitedAxis > 0 && nounOf(0) == translated("batch") && m_shape[0] > 1;
        return limits.size() == 1 && nounOf(limitedAxis) == translated("channel")
                   ? translated("{} only", where)
                   : translated("all of {}{}", where, isInEveryBatch ? translated(" in every batch") : "");
    }
    if (m_isAboveDiagonal && m_shape[rank - 2] == m_shape.back() && 2 * m_count == total - total / m_shape.back()) {
        return translated("everything above the diagonal");
    }
    const std::string kind = isWholeRows() && m_shape.back() > 1 ? countText(m_rowsTouched, translated("whole row"))
                                                                 : translated("scattered");
    return limits.empty() ? kind : translated("{}, within {}", kind, where);
}

Result<Pattern> patternOf(const TensorView& tensor, Sought sought, const Job& job) {
    const Layout& layout = tensor.form().layout();
    Pattern pattern(layout.shape(), axisLettersOf(tensor.form()));
    const auto add = [&](Range run) {
        pattern.add(run);
        return true;
    };
    RETURN_IF_ERROR(forEachRun(tensor, sought, {0, layout.count()}, SearchDirection::Forward, add, job));
    return pattern;
}

Result<std::vector<std::string>> describeBadValues(const TensorView& tensor, const Job& job) {
    std::vector<std::string> lines;
    for (const auto& [sought, name] :
         {std::pair(Sought::NaN, "NaN"), {Sought::Inf, "Inf"}, {Sought::Saturated, translated("saturated")}}) {
        ASSIGN_OR_RETURN(const Pattern pattern, patternOf(tensor, sought, job));
        if (pattern.count() > 0) {
            lines.push_back(fmt::format("{} {}: {}", countText(pattern.count()), name, pattern.text()));
        }
    }
    return lines;
}

} // namespace dumpscope
