#pragma once

#include "core/graph/graph.h"

namespace dumpscope::mindspore {

/// What a statement says. The views point into the statement.
struct IrNode {
    /// "%12"
    std::string_view key;
    /// Without inputs and ports.
    GraphNode node;
    std::vector<std::string_view> operands;
    std::vector<TensorSpec> inputSpecs;
    std::vector<TensorSpec> outputSpecs;
};

/// The lines of one node in .ir text:
///
///     %3(x) = MatMul(%1, %para2_w, Bool(0)) primitive_attrs: {...}
///         : (<host types of inputs>) -> (<of outputs>)
///         : (<device types of inputs>) -> (<of outputs>)
///         # Fullname with scope: (Default/MatMul-op0)
///         # In file net.py:12, 8~20/    x = self.dense(x)/
class IrStatement {
public:
    /// Lines are given trimmed.
    static bool startsAt(std::string_view line);
    void addLine(std::string_view line);

    /// In bytes.
    std::size_t size() const { return m_call.size() + m_details.size(); }

    /// Nothing if it has no list of operands.
    std::optional<IrNode> parse() const;

private:
    std::string m_call;
    std::string m_details;
};

/// Takes what follows the name in the declaration of a parameter.
std::vector<TensorSpec> parseDeclaredTypes(std::string_view text);

} // namespace dumpscope::mindspore
