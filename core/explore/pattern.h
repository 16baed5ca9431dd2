#pragma once

#include "core/explore/elements.h"

namespace dumpscope {

/// Gathers positions in a tensor, and says what shape they make.
class Pattern {
public:
    /// `axisLetters` is the order of a tensor whose axes have a meaning, such as "NCHW".
    explicit Pattern(Shape shape, std::string axisLetters = {});

    /// Row-major positions, after all that were added before.
    void add(Range run);

    std::int64_t count() const { return m_count; }
    std::int64_t first() const { return m_reach.begin; }
    bool isWholeRows() const { return m_count > 0 && m_count == m_rowsTouched * m_shape.back(); }
    /// "all of row 2 in every batch", "channel 17 only", "scattered"
    std::string text() const;

private:
    std::string nounOf(std::size_t axis, bool isPlural = false) const;
    std::string indicesText(std::size_t axis) const;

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

Result<Pattern> patternOf(const TensorView& tensor, Sought sought, const Job& job);

/// One line for each kind of bad value that the tensor holds: "24 NaN: all of row 2 in every batch".
Result<std::vector<std::string>> describeBadValues(const TensorView& tensor, const Job& job);

} // namespace dumpscope
