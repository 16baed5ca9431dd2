#include "core/config/expected_tensors.h"

#include "core/base/language.h"
#include "core/config/choice.h"
#include "core/formats/dumper_rules.h"
#include "core/graph/outline.h"
#include "core/graph/redirection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace dumpscope {
namespace {

using namespace config;

/// A tensor of an operator, before the configuration has its say.
struct Candidate {
    Direction io;
    std::uint32_t port;
    const TensorSpec* spec;
    bool isInL1 = false;
    std::string_view redirection;
};

const TensorSpec& specOf(const Graph& graph, NodeOutput source) {
    const std::vector<Port>& outputs = graph[source.node].outputPorts;
    return graph.specs[source.slot < outputs.size() ? outputs[source.slot].spec : 0];
}

Candidate describe(const Graph& graph, const Port& port, Direction io, std::uint32_t number) {
    const Port* held = redirected(graph, port);
    return {.io = io,
            .port = number,
            .spec = &graph.specs[held != nullptr ? held->spec : 0],
            .isInL1 = port.isInL1,
            .redirection = port.redirection};
}

void addInputs(const NodeRef& ref, bool keepsPorts, std::vector<Candidate>& all) {
    const GraphNode& node = ref.node();
    for (std::uint32_t port = 0; port < node.inputs.size(); ++port) {
        if (!node.inputs[port]) {
            continue;
        }
        const std::vector<NodeOutput> sources = realSources(*ref.graph, *node.inputs[port]);
        static const Port kUndescribed;
        const Port& own = port < node.inputPorts.size() ? node.inputPorts[port] : kUndescribed;
        // A tuple gives one input for each of its items.
        for (const NodeOutput source : sources) {
            Candidate input =
                describe(*ref.graph, own, Direction::Input, keepsPorts ? port : static_cast<std::uint32_t>(all.size()));
            if (own.redirection.empty() && (own.spec == 0 || sources.size() > 1)) {
                input.spec = &specOf(*ref.graph, source);
            }
            // A constant that is no tensor has no device memory.
            if (input.spec->shape || (*ref.graph)[source.node].role != NodeRole::Constant || keepsPorts) {
                all.push_back(input);
            }
        }
    }
}

std::vector<Candidate> candidatesOf(const NodeRef& ref, const DumpConfig& config) {
    std::vector<Candidate> all;
    addInputs(ref, isCann(config.kind), all);
    const GraphNode& node = ref.node();

    for (std::uint32_t port = 0; port < node.outputPorts.size(); ++port) {
        if (!config.mindspore.isSynchronous || !isSkippedWhenSynchronous(node.type, port)) {
            all.push_back(describe(*ref.graph, node.outputPorts[port], Direction::Output, port));
        }
    }
    return all;
}

std::vector<Candidate> candidatesOf(const TensorView& first) {
    std::vector<Candidate> all;
    for (const TensorView& tensor : first.siblings()) {
        if (tensor.io() == Direction::Input || tensor.io() == Direction::Output) {
            all.push_back({tensor.io(), tensor.slot(), &tensor.form().spec()});
        }
    }
    return all;
}

/// A graph lacks dynamic extents, and MindSpore's also the outputs of an operator that has several.
std::vector<Candidate> candidatesOf(const KnownOperator& op, const DumpConfig& config, const Catalog& catalog) {
    std::vector<Candidate> dumped;
    if (op.dumped) {
        dumped = candidatesOf(catalog[*op.dumped]);
    }
    if (!op.node) {
        return dumped;
    }
    const GraphNode& node = op.node->node();
    std::vector<Candidate> all = candidatesOf(*op.node, config);
    const bool lacksOutputs = node.outputPorts.empty() && !isCann(config.kind);
    for (const Candidate& seen : dumped) {
        const std::optional<std::size_t> port = isCann(config.kind) ? portOfSlot(node, seen.io, seen.port) : seen.port;
        const auto known =
            std::ranges::find_if(all, [&](const Candidate& c) { return c.io == seen.io && c.port == port; });
        if (known != all.end() && !(known->spec->shape && elementCount(*known->spec->shape))) {
            known->spec = seen.spec;
        } else if (lacksOutputs && seen.io == Direction::Output) {
            all.push_back(seen);
        }
    }
    if (lacksOutputs && std::ranges::count(all, Direction::Output, &Candidate::io) == 0) {
        all.push_back({Direction::Output, 0, op.node->graph->specs.data()});
    }
    return all;
}

std::optional<std::uint64_t> bytesOf(const TensorSpec& spec, const DumpConfig& config) {
    std::optional<std::int64_t> count = spec.shape ? elementCount(*spec.shape) : std::nullopt;
    if (!count || spec.type == ElementType::Untyped) {
        return count == 0 ? 0 : spec.size;
    }
    if (config.mindspore.sampleSize && *config.mindspore.sampleSize < static_cast<std::uint64_t>(*count)) {
        count = static_cast<std::int64_t>(*config.mindspore.sampleSize);
    }
    if (config.kind != ConfigKind::MindSpore || config.mindspore.writesContainers) {
        return storedBytes(spec.type, *count);
    }
    // NumPy lacks these, so MindSpore widens them.
    return (spec.type == ElementType::BFloat16 ? sizeof(float) : traits(spec.type).bytes()) * *count;
}

} // namespace

std::vector<ExpectedTensor> tensorsOf(const DumpConfig& config, const Inventory& inventory, OperatorId id) {
    const KnownOperator& op = inventory[id];
    const ModelChoice* choice = choiceFor(config, inventory.modelOf(id));
    const std::vector<Candidate> candidates = candidatesOf(op, config, inventory.catalog());
    std::vector<ExpectedTensor> tensors;
    std::map<Direction, std::uint32_t> counts;
    const auto addAll = [&](Direction io, bool inL1) {
        for (const Candidate& tensor : candidates) {
            const std::pair port(io, tensor.port);
            const bool isChosen = config.dumps(io) && (choice == nullptr || !isExcluded(*choice, op, port));
            if (tensor.io != io || tensor.isInL1 != inL1 || !isChosen) {
                continue;
            }
            ExpectedTensor expected{.io = inL1 ? Direction::Buffer : io,
                                    .slot = tensor.port,
                                    .spec = tensor.spec,
                                    .bytes = bytesOf(*tensor.spec, config),
                                    .redirection = tensor.redirection};
            if (isCann(config.kind)) {
                expected.slot = counts[expected.io];
                ++counts[expected.io];
            }
            if (std::pair(expected.io, expected.slot) != port) {
                expected.port = port;
            }
            tensors.push_back(expected);
        }
    };
    addAll(Direction::Input, false);
    addAll(Direction::Output, false);
    addAll(Direction::Output, true);
    addAll(Direction::Input, true);
    const auto isEmpty = [](const ExpectedTensor& tensor) { return tensor.bytes == 0; };
    if (!isCann(config.kind) || std::ranges::all_of(tensors, isEmpty)) {
        std::erase_if(tensors, isEmpty);
    }
    return tensors;
}

std::vector<std::pair<OperatorId, ExpectedTensor>> graphInputsOf(const DumpConfig& config, const Inventory& inventory,
                                                                 OperatorId id) {
    std::vector<std::pair<OperatorId, ExpectedTensor>> inputs;
    const std::optional<NodeRef>& ref = inventory[id].node;
    if (!ref || !isCann(config.kind) || !config.dumpsOutputs || waitsForFault(config.mode)) {
        return inputs;
    }
    const GraphNode& node = ref->node();
    for (std::size_t port = 0; port < node.inputs.size(); ++port) {
        const std::optional<NodeOutput>& source = node.inputs[port];
        if (!source || (*ref->graph)[source->node].role != NodeRole::Input) {
            continue;
        }
        const OperatorId input = inventory.idOf(*ref->graph, source->node);
        const bool isDescribed = port < node.inputPorts.size() && node.inputPorts[port].spec != 0;
        const TensorSpec& spec =
            isDescribed ? ref->graph->specs[node.inputPorts[port].spec] : specOf(*ref->graph, *source);
        if (std::ranges::count(inputs, input, [](const auto& known) { return known.first; }) == 0 &&
            bytesOf(spec, config) != 0) {
            inputs.emplace_back(input,
                                ExpectedTensor{.spec = &spec, .bytes = bytesOf(spec, config), .consumer = node.name});
        }
    }
    return inputs;
}

} // namespace dumpscope
