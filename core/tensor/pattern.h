#pragma once

#include "core/tensor/element_search.h"

#include <vector>

namespace dumpscope {

enum class AxisKind : std::uint8_t { Batch, Channel, Row, Column, Element, Other };

/// The indices along one axis at which a pattern has elements.
struct AxisCoverage {
    static constexpr std::int64_t kMostListed = 4;

    std::size_t axis = 0;
    AxisKind kind = AxisKind::Other;
    std::int64_t extent = 0;
    std::int64_t count = 0;
    /// From the first to the last of them.
    Range span;
    /// Empty if there are more than `kMostListed`.
    std::vector<std::int64_t> indices;
};

/// The shape that some elements of a tensor make.
struct ElementPattern {
    enum class Kind : std::uint8_t {
        None,
        All,
        Single,
        /// Consecutive in row-major order.
        Run,
        /// Every element within `limits`.
        Block,
        AboveDiagonal,
        WholeRows,
        Scattered,
    };

    Kind kind = Kind::None;
    std::int64_t count = 0;
    /// The row-major position and the index of the first element.
    std::int64_t first = 0;
    Shape firstIndex;
    /// The runs along the last axis that hold any of the elements, and whether they hold nothing else.
    std::int64_t rows = 0;
    bool isWholeRows = false;
    /// The axes that are only partly covered, outermost first.
    std::vector<AxisCoverage> limits;
    /// The tensor has several batches, and each has some of the elements.
    bool isInEveryBatch = false;
};

class PatternBuilder {
public:
    /// `axisLetters` is the order of a tensor whose axes have a meaning, such as "NCHW".
    explicit PatternBuilder(Shape shape, std::string axisLetters = {});

    /// Row-major positions, after all that were added before.
    void add(Range run);
    ElementPattern pattern() const;

private:
    void enterRow(std::int64_t position);
    AxisKind kindOf(std::size_t axis) const;
    AxisCoverage coverageOf(std::size_t axis) const;
    ElementPattern::Kind classify(const ElementPattern& pattern) const;

    Shape m_shape;
    std::string m_axisLetters;
    /// For each axis, the indices that occur. Empty for an axis that is too long to follow.
    std::vector<std::vector<bool>> m_touched;
    Range m_reach;
    std::int64_t m_count = 0;
    std::int64_t m_rowsTouched = 0;
    Range m_row;
    Shape m_rowIndex;
    bool m_isAboveDiagonal = true;
};

Result<ElementPattern> computePattern(const TensorSource& source, const ElementQuery& query, const Job& job);

} // namespace dumpscope
