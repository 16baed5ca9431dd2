#include "core/formats/cann/ge_onnx.h"

#include "core/base/text.h"
#include "core/formats/cann/ge_operator.h"
#include "core/tensor/number.h"

#include <map>
#include <unordered_set>

namespace dumpscope::cann {
namespace {

constexpr std::string_view kTypePrefix = "ge:";
constexpr std::string_view kWrapperType = "subgraph";
/// These files exist only as text, so fields go by name.
constexpr int kAnyNumber = 0;

bool removePrefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) {
        return false;
    }
    text.remove_prefix(prefix.size());
    return true;
}

void setField(GeDescriptor& descriptor, std::string_view field, GeValue value) {
    if (field == "dtype") {
        descriptor.setType(value.string());
    } else if (field == "shape") {
        descriptor.setShape(std::move(value.integers));
    } else if (field == "layout") {
        descriptor.setLayout(value.string());
    } else if (field == "origin_layout") {
        descriptor.set("origin_format", std::move(value));
    } else if (field == "origin_shape" || removePrefix(field, "attr_")) {
        descriptor.set(field, std::move(value));
    }
}

/// Puts the flattened attributes of one node together again.
class FlatOperator {
public:
    GeOperator op;

    void set(std::string_view key, GeValue value) {
        ++m_attributeCount;
        if (removePrefix(key, "input_desc_")) {
            setPortField(m_inputs, key, std::move(value));
        } else if (removePrefix(key, "output_desc_")) {
            setPortField(m_outputs, key, std::move(value));
        } else if (removePrefix(key, "value_desc_")) {
            setField(m_constant, key, std::move(value));
        } else if (key == "value_data") {
            m_constantData = value.string();
        } else if (key == "subgraph_name") {
            for (std::string& name : value.strings) {
                op.addSubgraph(std::move(name));
            }
        } else if (GeOperator::wants(key)) {
            op.set(key, std::move(value));
        }
    }

    void addTo(GraphBuilder& builder) && {
        op.inputDescriptors = inOrder(m_inputs);
        op.outputDescriptors = inOrder(m_outputs);
        addAttribute(op.node, kValueAttribute, m_constant.textOf(m_constantData));
        std::move(op).addTo(builder);
    }

private:
    using Descriptors = std::map<std::size_t, GeDescriptor>;

    /// `key` is "<field>:<port>".
    static void setPortField(Descriptors& descriptors, std::string_view key, GeValue value) {
        if (const auto port = parseNumber<std::size_t>(afterLast(key, ':')); port && *port < kMaxPorts) {
            setField(descriptors[*port], key.substr(0, key.rfind(':')), std::move(value));
        }
    }

    /// A port number is only a claim: one that the size of the node cannot account for is ignored.
    std::vector<GeDescriptor> inOrder(Descriptors& descriptors) const {
        std::vector<GeDescriptor> list;
        for (auto& [port, descriptor] : descriptors) {
            if (port < m_attributeCount + op.inputs.size()) {
                list.resize(port);
                list.push_back(std::move(descriptor));
            }
        }
        return list;
    }

    Descriptors m_inputs;
    Descriptors m_outputs;
    GeDescriptor m_constant;
    std::string m_constantData;
    std::size_t m_attributeCount = 0;
};

void readGraph(MessageReader& in, GraphReading& reading);

void readAttribute(MessageReader& in, FlatOperator& flat, GraphReading& reading) {
    std::string name;
    std::string kind;
    GeValue value;
    for (in.enter(); in.next();) {
        if (in.is("ints") || in.is("floats") || in.is("strings")) {
            value.isList = true;
        }
        if (in.is("name")) {
            name = in.text();
        } else if (in.is("type")) {
            kind = in.text();
        } else if (in.is("i") || in.is("ints")) {
            value.integers.push_back(in.integer());
        } else if (in.is("s") || in.is("strings")) {
            value.strings.push_back(in.text());
        } else if (in.is("f") || in.is("floats")) {
            appendItem(value.shown, shortText(in.real()));
        } else if (in.is("g")) {
            readGraph(in, reading);
        }
    }
    // A zero is left out.
    if ((kind == "INT" || kind == "FLOAT") && value.integers.empty() && value.shown.empty()) {
        value.integers.push_back(0);
    }
    flat.set(name, std::move(value));
}

void readNode(MessageReader& in, GraphBuilder& builder, GraphReading& reading) {
    FlatOperator flat;
    std::string type;
    for (in.enter(); in.next();) {
        if (in.is("attribute")) {
            readAttribute(in, flat, reading);
        } else if (in.is("input") && admitPort(in.stream(), flat.op.inputs.size())) {
            flat.op.addInput(in.text());
        } else if (in.is("name")) {
            flat.op.node.name = in.text();
        } else if (in.is("op_type")) {
            type = in.text();
        }
    }
    if (type != kWrapperType && reading.admitNode(in.stream())) {
        flat.op.node.type = type.substr(type.starts_with(kTypePrefix) ? kTypePrefix.size() : 0);
        std::move(flat).addTo(builder);
    }
}

void readGraph(MessageReader& in, GraphReading& reading) {
    if (!reading.admitNode(in.stream())) {
        return;
    }
    // Its place is taken now, so that it comes before the graphs inside it.
    const std::size_t position = reading.graphs.size();
    reading.graphs.emplace_back();
    GraphBuilder builder;
    std::string name;
    for (in.enter(); in.next();) {
        if (in.is("node")) {
            readNode(in, builder, reading);
        } else if (in.is("name")) {
            name = in.text();
        }
    }
    reading.graphs[position] = finishGeGraph(builder, std::move(name), reading.flaws, in.stream().failed());
}

/// The file does not say who calls a subgraph, but GE's partitioner names a call "<subgraph>_PartitionedCall_<n>".
void linkPartitions(std::vector<Graph>& graphs) {
    std::unordered_set<std::string_view> names;
    for (const Graph& graph : graphs) {
        names.insert(graph.name);
    }
    for (Graph& graph : graphs) {
        for (GraphNode& node : graph.nodes) {
            const std::size_t end = node.name.rfind("_PartitionedCall_");
            if (end != std::string::npos && node.subgraphs.empty() && names.contains(node.name.substr(0, end))) {
                node.subgraphs.push_back(node.name.substr(0, end));
            }
        }
    }
}

} // namespace

bool isGeOnnx(MessageReader& in) {
    return in.find(kAnyNumber, "graph") && in.find(kAnyNumber, "node") && in.find(kAnyNumber, "op_type") &&
           in.text().starts_with(kTypePrefix);
}

void readGeOnnx(MessageReader& in, GraphReading& reading) {
    for (in.enter(); in.next();) {
        if (in.is("graph")) {
            readGraph(in, reading);
        }
    }
    linkPartitions(reading.graphs);
}

} // namespace dumpscope::cann
