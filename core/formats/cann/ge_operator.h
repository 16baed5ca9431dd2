#pragma once

#include "core/formats/graph_reading.h"

// What GE's operators and attributes mean, whichever kind of file they come from.
namespace dumpscope::cann {

/// The value of an attribute.
struct GeValue {
    std::vector<std::string> strings;
    std::vector<std::int64_t> integers;
    /// The items for people, where they are not just the strings or integers.
    std::string shown;
    bool isList = false;

    std::string_view string() const { return strings.empty() ? std::string_view() : strings.front(); }
    std::int64_t integer() const { return integers.empty() ? 0 : integers.front(); }
    std::string text() const;
};

/// What is said about one port.
class GeDescriptor {
public:
    /// Takes "DT_FLOAT", or a number in the numbering of dump files.
    void setType(std::string_view type);
    void setShape(Shape shape) { m_spec.shape = std::move(shape); }
    /// Takes "FRACTAL_Z:96".
    void setLayout(std::string_view layout);

    /// Whether `set` has a use for the attribute.
    static bool wants(std::string_view key);
    void set(std::string_view key, GeValue value);

    /// The value of a constant of this type and shape, as `constantText` gives it.
    std::string textOf(std::string_view data) const;
    Port toPort(std::size_t slot, GraphBuilder& builder) &&;

private:
    /// Files leave out the shape of a scalar.
    TensorSpec m_spec{.shape = Shape()};
    std::string m_originalName;
    std::string m_originalFormat;
    std::optional<std::int64_t> m_originalSlot;
    std::string m_redirection;
};

class GeOperator {
public:
    GraphNode node;
    std::vector<NamedInput> inputs;
    std::vector<GeDescriptor> inputDescriptors;
    std::vector<GeDescriptor> outputDescriptors;

    /// Takes "producer:0", "producer:-1" or "".
    void addInput(std::string input);
    void addSubgraph(std::string name);

    /// False for the compiler's bookkeeping.
    static bool wants(std::string_view key);
    void set(std::string_view key, GeValue value);

    void addTo(GraphBuilder& builder) &&;

private:
    std::vector<std::int64_t> m_inputMemory;
    std::vector<std::int64_t> m_outputMemory;
};

Graph finishGeGraph(GraphBuilder& builder, std::string name, GraphFlaws& flaws, bool isPartial);

} // namespace dumpscope::cann
