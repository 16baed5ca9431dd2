#include "core/formats/mindspore/graph_proto.h"

#include "core/base/text.h"
#include "core/formats/mindspore/graph_nodes.h"
#include "core/formats/mindspore/graph_values.h"
#include "core/ops/names.h"
#include "proto/mindspore_graph.pb.h"

namespace dumpscope::mindspore {
namespace {

using namespace proto::mindspore;

class GraphReader {
public:
    GraphReader(MessageReader& in, GraphReading& reading) : m_in(in), m_reading(reading) {}

    Graph read() {
        std::string name;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(GraphProto::kNodeFieldNumber, "node")) {
                readNode();
            } else if (m_in.is(GraphProto::kParametersFieldNumber, "parameters")) {
                readParameter();
            } else if (m_in.is(GraphProto::kConstValsFieldNumber, "const_vals")) {
                readConstant();
            } else if (m_in.is(GraphProto::kNameFieldNumber, "name")) {
                name = m_in.text();
            }
        }
        return finishGraph(m_builder, std::move(name), m_reading.flaws, m_in.stream().failed());
    }

private:
    void add(std::string key, GraphNode node, std::vector<NamedInput> inputs = {}) {
        if (!key.empty() && m_reading.admitNode(m_in.stream())) {
            m_builder.add(std::move(key), std::move(node), std::move(inputs));
        }
    }

    std::vector<Port> readPorts() {
        std::vector<Port> ports;
        for (const TensorSpec& spec : readTypeProto(m_in)) {
            ports.push_back({m_builder.intern(spec)});
        }
        return ports;
    }

    void readNode() {
        GraphNode node;
        std::string key;
        std::string scope;
        std::vector<NamedInput> inputs;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(NodeProto::kAttributeFieldNumber, "attribute")) {
                readAttribute(node);
            } else if (m_in.is(NodeProto::kInputFieldNumber, "input") && admitPort(m_in.stream(), inputs.size())) {
                inputs.push_back(readInput());
            } else if (m_in.is(NodeProto::kNameFieldNumber, "name")) {
                key = m_in.text();
            } else if (m_in.is(NodeProto::kOpTypeFieldNumber, "op_type")) {
                node.type = m_in.text();
            } else if (m_in.is(NodeProto::kScopeFieldNumber, "scope")) {
                scope = m_in.text();
            } else if (m_in.is(NodeProto::kOutputTypeFieldNumber, "output_type")) {
                node.outputPorts = readPorts();
            } else if (m_in.is(NodeProto::kFullNameFieldNumber, "full_name")) {
                node.name = m_in.text();
            } else if (m_in.is(NodeProto::kSourceAddressFieldNumber, "source_address")) {
                node.sourceLines = sourceLinesOf(m_in.text());
            }
        }
        completeOperator(node, scope, key);
        add(std::move(key), std::move(node), std::move(inputs));
    }

    NamedInput readInput() {
        NamedInput input;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(InputProto::kNameFieldNumber, "name")) {
                input.producer = m_in.text();
            } else if (m_in.is(InputProto::kTypeFieldNumber, "type")) {
                const std::string kind = m_in.text();
                input.slot = kind == "1" || kind == "CONTROL_EDGE" ? NamedInput::kControl : 0;
            }
        }
        return input;
    }

    void readAttribute(GraphNode& node) {
        std::string name;
        GraphValue value;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(AttributeProto::kNameFieldNumber, "name")) {
                name = m_in.text();
            } else if (m_in.is(AttributeProto::kValueFieldNumber, "value") &&
                       (name == kOriginalNamesAttribute || !isBookkeeping(name))) {
                value = readValueProto(m_in);
            }
        }
        if (name == kOriginalNamesAttribute) {
            node.originalNames = std::move(value.strings);
        } else if (!value.text.empty() && !isBookkeeping(name)) {
            addAttribute(node, name, value.text);
        }
    }

    void readParameter() {
        GraphNode node = parameterNode({});
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(ParameterProto::kNameFieldNumber, "name")) {
                node.name = m_in.text();
            } else if (m_in.is(ParameterProto::kTypeFieldNumber, "type")) {
                node.outputPorts = readPorts();
            }
        }
        std::string key = node.name;
        add(std::move(key), std::move(node));
    }

    void readConstant() {
        std::string key;
        std::string fullName;
        GraphValue value;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(NamedValueProto::kKeyFieldNumber, "key")) {
                key = m_in.text();
            } else if (m_in.is(NamedValueProto::kValueFieldNumber, "value")) {
                value = readValueProto(m_in);
            } else if (m_in.is(NamedValueProto::kFullNameFieldNumber, "full_name")) {
                fullName = withSlashes(m_in.text());
            }
        }
        GraphNode node = constantNode(fullName.empty() ? key : fullName, value.text, value.isMonad);
        if (value.spec) {
            node.outputPorts.push_back({m_builder.intern(*value.spec)});
        }
        add(std::move(key), std::move(node));
    }

    MessageReader& m_in;
    GraphReading& m_reading;
    GraphBuilder m_builder;
};

/// The binary form has no signature, so this asks for what few other messages have: a number as the name, and a type.
bool isNodeProto(MessageReader& in) {
    bool isNumbered = false;
    bool hasType = false;
    for (in.enter(); !(isNumbered && hasType) && in.next();) {
        if (in.is(NodeProto::kNameFieldNumber, "name")) {
            isNumbered = isDigits(in.text());
        } else if (in.is(NodeProto::kOpTypeFieldNumber, "op_type")) {
            const std::string type = in.text();
            hasType = !type.empty() && !isDigits(type) && printable(type) == type;
        }
    }
    return isNumbered && hasType;
}

} // namespace

bool isModelProto(MessageReader& in) {
    return in.find(ModelProto::kGraphFieldNumber, "graph") && isGraphProto(in);
}

bool isGraphProto(MessageReader& in) {
    constexpr int kFieldsToTry = 1000;
    in.enter();
    for (int tried = 0; tried < kFieldsToTry && in.next(); ++tried) {
        if (in.is(GraphProto::kNodeFieldNumber, "node")) {
            if (isNodeProto(in)) {
                return true;
            }
        } else if (in.is(GraphProto::kNameFieldNumber, "name") && in.text().starts_with("kernel_graph")) {
            return true;
        }
    }
    return false;
}

void readModelProto(MessageReader& in, GraphReading& reading) {
    for (in.enter(); in.next();) {
        if (in.is(ModelProto::kGraphFieldNumber, "graph") && reading.admitNode(in.stream())) {
            readGraphProto(in, reading);
        }
    }
}

void readGraphProto(MessageReader& in, GraphReading& reading) {
    reading.graphs.push_back(GraphReader(in, reading).read());
}

} // namespace dumpscope::mindspore
