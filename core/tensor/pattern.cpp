#include "core/tensor/pattern.h"

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::int64_t kLongestFollowedAxis = std::int64_t{1} << 26;

std::string axisLettersOf(const TensorForm& form) {
    const std::string letters(form.deviceShape() ? form.spec().logicalFormat : form.formatName());
    if (letters.empty() && form.formatName() == "NC1HWC0") {
        return "NCHW";
    }
    return letters == "NCHW" || letters == "NHWC" ? letters : "";
}

} // namespace

PatternBuilder::PatternBuilder(Shape shape, std::string axisLetters)
    : m_shape(shape.empty() ? Shape{1} : std::move(shape)), m_axisLetters(std::move(axisLetters)) {
    for (const std::int64_t extent : m_shape) {
        m_touched.emplace_back(extent <= kLongestFollowedAxis ? extent : 0);
    }
}

void PatternBuilder::add(Range run) {
    if (m_count == 0) {
        m_reach.begin = run.begin;
    }
    m_reach.end = run.end;
    m_count += run.size();
    const std::size_t last = m_shape.size() - 1;
    for (; run.size() > 0; run.begin = m_row.end) {
        if (run.begin >= m_row.end) {
            enterRow(run.begin);
        }
        const Range columns{run.begin - m_row.begin, std::min(run.end, m_row.end) - m_row.begin};
        m_isAboveDiagonal &= last > 0 && columns.begin > m_rowIndex[last - 1];
        if (!m_touched[last].empty()) {
            std::fill_n(m_touched[last].begin() + columns.begin, columns.size(), true);
        }
    }
}

void PatternBuilder::enterRow(std::int64_t position) {
    m_rowIndex = indexAt(m_shape, position);
    m_row.begin = position - m_rowIndex.back();
    m_row.end = m_row.begin + m_shape.back();
    ++m_rowsTouched;
    for (std::size_t axis = 0; axis + 1 < m_shape.size(); ++axis) {
        if (!m_touched[axis].empty()) {
            m_touched[axis][m_rowIndex[axis]] = true;
        }
    }
}

AxisKind PatternBuilder::kindOf(std::size_t axis) const {
    const std::size_t rank = m_shape.size();
    if (m_axisLetters.size() == rank) {
        switch (m_axisLetters[axis]) {
        case 'N':
            return AxisKind::Batch;
        case 'C':
            return AxisKind::Channel;
        case 'H':
            return AxisKind::Row;
        default:
            return AxisKind::Column;
        }
    }
    if (axis + 1 == rank) {
        return rank == 1 ? AxisKind::Element : AxisKind::Column;
    }
    if (axis + 2 == rank) {
        return AxisKind::Row;
    }
    return axis == 0 ? AxisKind::Batch : AxisKind::Other;
}

AxisCoverage PatternBuilder::coverageOf(std::size_t axis) const {
    AxisCoverage coverage{.axis = axis, .kind = kindOf(axis), .extent = m_shape[axis]};
    for (std::int64_t at = 0; at < coverage.extent; ++at) {
        if (m_touched[axis][at]) {
            ++coverage.count;
            coverage.span.end = at + 1;
            if (coverage.count <= AxisCoverage::kMostListed) {
                coverage.indices.push_back(at);
            }
        }
    }
    coverage.span.begin = coverage.indices.front();
    if (coverage.count > AxisCoverage::kMostListed) {
        coverage.indices.clear();
    }
    return coverage;
}

ElementPattern::Kind PatternBuilder::classify(const ElementPattern& pattern) const {
    using enum ElementPattern::Kind;
    const std::size_t rank = m_shape.size();
    const std::int64_t total = *elementCount(m_shape);
    if (m_count == total) {
        return All;
    }
    if (m_count == 1) {
        return Single;
    }
    std::int64_t withinLimits = total;
    for (const AxisCoverage& limit : pattern.limits) {
        withinLimits = withinLimits / limit.extent * limit.count;
    }
    if (rank > 1 && withinLimits == m_count) {
        return Block;
    }
    if (m_reach.size() == m_count) {
        return Run;
    }
    if (m_isAboveDiagonal && m_shape[rank - 2] == m_shape.back() && 2 * m_count == total - total / m_shape.back()) {
        return AboveDiagonal;
    }
    return pattern.isWholeRows && m_shape.back() > 1 ? WholeRows : Scattered;
}

ElementPattern PatternBuilder::pattern() const {
    if (m_count == 0) {
        return {};
    }
    ElementPattern pattern{.count = m_count,
                           .first = m_reach.begin,
                           .firstIndex = indexAt(m_shape, m_reach.begin),
                           .rows = m_rowsTouched,
                           .isWholeRows = m_count == m_rowsTouched * m_shape.back()};
    for (std::size_t axis = 0; axis < m_shape.size(); ++axis) {
        if (std::ranges::find(m_touched[axis], false) != m_touched[axis].end()) {
            pattern.limits.push_back(coverageOf(axis));
        }
    }
    const bool limitsFirstAxis = !pattern.limits.empty() && pattern.limits.front().axis == 0;
    pattern.isInEveryBatch = kindOf(0) == AxisKind::Batch && m_shape[0] > 1 && !limitsFirstAxis;
    pattern.kind = classify(pattern);
    return pattern;
}

Result<ElementPattern> computePattern(const TensorSource& source, const ElementQuery& query, const Job& job) {
    const Layout& layout = source.form->layout();
    PatternBuilder builder(layout.shape(), axisLettersOf(*source.form));
    const auto add = [&](Range run) {
        builder.add(run);
        return true;
    };
    RETURN_IF_ERROR(forEachRun(source, query, {0, layout.count()}, SearchDirection::Forward, add, job));
    return builder.pattern();
}

} // namespace dumpscope
