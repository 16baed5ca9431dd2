#include "core/source/bundle/side_codec.h"

#include "core/catalog/spec_codec.h"
#include "core/formats/cann/model_name.h"

#include <algorithm>

namespace dumpscope::bundle {
namespace {

using Texts = google::protobuf::RepeatedPtrField<std::string>;
using Ports = google::protobuf::RepeatedPtrField<pb::Node::Port>;

void encodePorts(const std::vector<Port>& ports, Ports& messages) {
    for (const Port& port : ports) {
        pb::Node::Port& m = *messages.Add();
        m.set_spec(port.spec);
        m.set_original(port.original);
        m.set_redirection(port.redirection);
        m.set_is_in_l1(port.isInL1);
    }
}

void encodeNode(const GraphNode& node, const Privacy& privacy, pb::Node& m) {
    m.set_name(node.name);
    m.set_type(node.type);
    m.set_role(static_cast<std::uint32_t>(node.role));
    for (const std::optional<Source>& input : node.inputs) {
        pb::Node::Input& added = *m.add_inputs();
        if (input) {
            added.set_node(input->node.index());
            added.set_slot(input->slot);
        }
    }
    for (const NodeId control : node.controlInputs) {
        m.add_control_inputs(control.index());
    }
    m.set_selected_output(node.selectedOutput);
    encodePorts(node.inputPorts, *m.mutable_input_ports());
    encodePorts(node.outputPorts, *m.mutable_output_ports());
    for (const Attribute& attribute : node.attributes) {
        if (privacy.keepsAttribute(attribute.name, attribute.value)) {
            m.add_attributes(attribute.name);
            m.add_attributes(attribute.value);
        }
    }
    m.set_source_lines(privacy.keepsSource() ? node.sourceLines : "");
    m.mutable_original_names()->Add(node.originalNames.begin(), node.originalNames.end());
    m.mutable_subgraphs()->Add(node.subgraphs.begin(), node.subgraphs.end());
}

std::vector<std::string> listOf(const Texts& texts) {
    return {texts.begin(), texts.end()};
}

std::optional<GraphNode> decodeNode(const pb::Node& m, const pb::Graph& graph) {
    bool isValid = m.role() <= static_cast<std::uint32_t>(NodeRole::Output);
    const auto below = [&](std::uint32_t position, int limit) {
        isValid &= position < static_cast<std::uint32_t>(limit);
        return position;
    };
    const auto decodePorts = [&](const Ports& messages) {
        std::vector<Port> ports;
        std::ranges::transform(messages, std::back_inserter(ports), [&](const pb::Node::Port& port) {
            return Port{below(port.spec(), graph.specs_size()), port.original(), port.redirection(), port.is_in_l1()};
        });
        return ports;
    };
    GraphNode node{m.name(),
                   m.type(),
                   static_cast<NodeRole>(m.role()),
                   {},
                   {},
                   m.selected_output(),
                   decodePorts(m.input_ports()),
                   decodePorts(m.output_ports()),
                   {},
                   m.source_lines(),
                   listOf(m.original_names()),
                   listOf(m.subgraphs())};
    for (const pb::Node::Input& input : m.inputs()) {
        node.inputs.push_back(input.has_node()
                                  ? std::optional(Source{NodeId(below(input.node(), graph.nodes_size())), input.slot()})
                                  : std::nullopt);
    }
    for (const std::uint32_t control : m.control_inputs()) {
        node.controlInputs.emplace_back(below(control, graph.nodes_size()));
    }
    for (int i = 0; i + 1 < m.attributes_size(); i += 2) {
        node.attributes.push_back({m.attributes(i), m.attributes(i + 1)});
    }
    return isValid ? std::optional(std::move(node)) : std::nullopt;
}

/// False if any item gives nothing.
template <class Messages, class Item, class Decode>
bool decodeAll(const Messages& messages, std::vector<Item>& items, Decode decode) {
    items.clear();
    return std::ranges::all_of(messages, [&](const auto& message) {
        std::optional<Item> item = decode(message);
        return item && (items.push_back(std::move(*item)), true);
    });
}

void encodeTexts(const std::vector<std::string>& texts, const Privacy& privacy, Texts& message) {
    for (const std::string& text : texts) {
        if (privacy.keepsText(text)) {
            *message.Add() = text;
        }
    }
}

} // namespace

std::string encodeGraphs(const GraphFile& file, const Privacy& privacy) {
    google::protobuf::Arena arena;
    pb::GraphFile& message = *google::protobuf::Arena::CreateMessage<pb::GraphFile>(&arena);
    for (const Graph& graph : file.graphs) {
        pb::Graph& m = *message.add_graphs();
        m.set_name(privacy.keepsText(graph.name) ? graph.name : privacy.fileText(graph.name));
        SET_OPTIONAL(m, number, graph.number);
        for (const GraphNode& node : graph.nodes) {
            encodeNode(node, privacy, *m.add_nodes());
        }
        for (const TensorSpec& spec : graph.specs) {
            encodeSpec(spec, *m.add_specs());
        }
    }
    for (const Error& problem : file.problems) {
        message.add_problems(privacy.messageText(problem.message.text()));
    }
    const ModelName name = cann::readModelName(file, {});
    message.set_model_name(privacy.fileText(name.text));
    message.set_model_name_may_be_cut(name.mayBeCut);
    return message.SerializeAsString();
}

std::optional<GraphFile> decodeGraphs(const std::string& bytes, const std::string& path) {
    google::protobuf::Arena arena;
    pb::GraphFile& message = *google::protobuf::Arena::CreateMessage<pb::GraphFile>(&arena);
    const auto decodeGraph = [](const pb::Graph& m) {
        Graph graph{m.name(), GET_OPTIONAL(m, number)};
        const bool isValid =
            m.specs_size() > 0 && decodeAll(m.specs(), graph.specs, decodeSpec) &&
            decodeAll(m.nodes(), graph.nodes, [&](const pb::Node& node) { return decodeNode(node, m); });
        return isValid ? std::optional(std::move(graph)) : std::nullopt;
    };
    GraphFile file{path};
    if (!message.ParseFromString(bytes) || message.graphs().empty() ||
        !decodeAll(message.graphs(), file.graphs, decodeGraph)) {
        return std::nullopt;
    }
    for (const std::string& problem : message.problems()) {
        file.problems.push_back({path, problem});
    }
    file.modelName = {message.model_name(), message.model_name_may_be_cut()};
    return file;
}

void encodeIncident(const cann::LoggedIncident& incident, const Privacy& privacy, pb::Incident& message) {
    message.set_time(incident.time);
    SET_OPTIONAL(message, device, incident.device);
    SET_OPTIONAL(message, stream, incident.stream);
    SET_OPTIONAL(message, task, incident.task);
    message.set_kernel(privacy.keepsText(incident.kernel) ? incident.kernel : privacy.fileText(incident.kernel));
    message.set_op(incident.op);
    message.set_dump_file(incident.dumpFile);
    for (const cann::LoggedError& error : incident.errors) {
        pb::Incident::Error& m = *message.add_errors();
        m.set_code(error.code);
        encodeTexts(error.causes, privacy, *m.mutable_causes());
        m.set_program_counter(error.programCounter);
        m.mutable_cores()->Add(error.cores.begin(), error.cores.end());
    }
    encodeTexts(incident.arguments, privacy, *message.mutable_arguments());
    encodeTexts(incident.observations, privacy, *message.mutable_observations());
}

cann::LoggedIncident decodeIncident(const pb::Incident& message) {
    cann::LoggedIncident incident{message.time(),
                                  GET_OPTIONAL(message, device),
                                  GET_OPTIONAL(message, stream),
                                  GET_OPTIONAL(message, task),
                                  message.kernel(),
                                  message.op(),
                                  message.dump_file(),
                                  {},
                                  listOf(message.arguments()),
                                  listOf(message.observations())};
    for (const pb::Incident::Error& m : message.errors()) {
        incident.errors.push_back(
            {m.code(), listOf(m.causes()), m.program_counter(), {m.cores().begin(), m.cores().end()}});
    }
    return incident;
}

} // namespace dumpscope::bundle
