#include "core/formats/cann/ge_operator.h"

#include "core/base/text.h"
#include "core/formats/cann/codes.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace dumpscope::cann {
namespace {

using namespace std::string_view_literals;

/// The runtime's code for on-chip L1 memory.
constexpr std::int64_t kL1Memory = 1 << 16;
/// The key starts with the operator's name, or is only this.
constexpr std::string_view kKernelNameSuffix = "_kernelname";
constexpr std::string_view kOriginalNames = "_datadump_original_op_names";
constexpr std::string_view kInputMemory = "_input_memory_type";
constexpr std::string_view kOutputMemory = "_output_memory_type";

bool isBookkeeping(std::string_view key) {
    static const auto kList =
        split("INPUT_IS_VAR LxFusionOptimized OUTPUT_IS_VAR OwnerGraphIsUnknown active_stream_list async_flag "
              "continuous_input continuous_input_alloc continuous_output core_type core_type_value customized_op_def "
              "dst_index dst_name event_id framework_type funcName fusion_scope id imply_type input_i input_name "
              "input_para_type_list input_src_format_int input_tensor_indexs isCheckSupported isNeedTransWeight "
              "is_aicpu_stream is_atomic_node is_first_node is_input_const is_last_node is_loop_active is_preprocessed "
              "judge_match_idx kernelSo needCheckCpu needCheckTf need_re_precompile need_stream_cycle_event node_def "
              "opKernelLib op_def op_para_size op_unique_key optionalInputMode output_alignment_vector output_i "
              "output_memsize_vector output_para_type_list output_src_format_int output_tensor_indexs reference "
              "src_index src_name stream_id support_dynamicshape support_fixpipe_ability t_in_datatype t_out_datatype "
              "topic_type true_branch_stream use_cudnn_on_gpu used_stream_num wspMode",
              ' ');
    static const std::unordered_set<std::string_view> kKeys(kList.begin(), kList.end());
    constexpr std::array kPrefixes{"_"sv,           "tvm_"sv,     "tbe_"sv,      "ub_atomic"sv,
                                   "atomic_"sv,     "automic_"sv, "workspace"sv, "globalworkspace"sv,
                                   "compile_info"sv};
    return std::ranges::any_of(kPrefixes, [key](std::string_view prefix) { return key.starts_with(prefix); }) ||
           key.ends_with("_pattern") || kKeys.contains(key);
}

NodeRole roleOf(std::string_view type) {
    using enum NodeRole;
    static const std::unordered_map<std::string_view, NodeRole> kRoles{
        {"Data", Input},         {"RefData", Input},         {"AippData", Input},        {"PlaceHolder", Input},
        {"Variable", Parameter}, {"VariableV2", Parameter},  {"VarHandleOp", Parameter}, {"Const", Constant},
        {"Constant", Constant},  {"FileConstant", Constant}, {"NoOp", Ordering},         {"Send", Ordering},
        {"Recv", Ordering},      {"StreamActive", Ordering}, {"NetOutput", Output},      {"End", Output},
    };
    const auto found = kRoles.find(type);
    return found == kRoles.end() ? Operator : found->second;
}

std::uint32_t groupCount(std::int64_t number) {
    return number > 1 && std::in_range<std::uint32_t>(number) ? static_cast<std::uint32_t>(number) : 1;
}

bool isGroupedFormat(std::string_view format) {
    return format.starts_with("FRACTAL_Z") && !format.starts_with("FRACTAL_ZN") && format != "FRACTAL_ZZ";
}

bool namesAxes(std::string_view format) {
    return !format.empty() && format != "ND" && format != "RESERVED";
}

void dropUnknownRank(std::optional<Shape>& shape) {
    constexpr std::int64_t kUnknownRank = -2;
    if (shape && (shape->size() > kMaxRank || std::ranges::count(*shape, kUnknownRank) > 0)) {
        shape.reset();
    }
}

std::vector<Port> toPorts(std::vector<GeDescriptor>& descriptors, const std::vector<std::int64_t>& memory,
                          GraphBuilder& builder) {
    std::vector<Port> ports(descriptors.size());
    for (std::size_t slot = 0; slot < ports.size(); ++slot) {
        ports[slot] = std::move(descriptors[slot]).toPort(slot, builder);
        ports[slot].isInL1 = slot < memory.size() && memory[slot] == kL1Memory;
    }
    return ports;
}

/// Older files record the groups of a filter only on the convolution that uses it.
void spreadGroups(GraphNode& node, Graph& graph, GraphBuilder& builder) {
    const std::uint32_t groups = groupCount(parseNumber<std::int64_t>(attributeOf(node, "groups")).value_or(1));
    const auto hasFilter = [&](const std::vector<Port>& ports) {
        return std::ranges::any_of(ports,
                                   [&](const Port& port) { return isGroupedFormat(graph.specs[port.spec].format); });
    };
    // A conversion between the plain and the grouped form has the attribute too, and it holds for only one side.
    if (groups == 1 || (hasFilter(node.inputPorts) && hasFilter(node.outputPorts))) {
        return;
    }
    const auto regroup = [&](Port& port) {
        if (TensorSpec spec = graph.specs[port.spec]; spec.groups == 1 && isGroupedFormat(spec.format)) {
            spec.groups = groups;
            port.spec = builder.intern(spec);
        }
    };
    std::ranges::for_each(node.inputPorts, regroup);
    std::ranges::for_each(node.outputPorts, regroup);
    for (const std::optional<NodeOutput>& source : node.inputs) {
        if (source && source->slot < graph[source->node].outputPorts.size()) {
            regroup(graph.nodes[source->node.index()].outputPorts[source->slot]);
        }
    }
}

} // namespace

std::string GeValue::text() const {
    std::string list = shown;
    if (shown.empty()) {
        for (const std::string& item : strings) {
            appendItem(list, item);
        }
        for (const std::int64_t item : integers) {
            appendItem(list, std::to_string(item));
        }
    }
    return isList ? "[" + list + "]" : list;
}

void GeDescriptor::setType(std::string_view type) {
    const auto code = parseNumber<std::int64_t>(type);
    m_spec.setType(code ? typeName(*code, Numbering::Dump) : type);
}

void GeDescriptor::setLayout(std::string_view layout) {
    m_spec.format = layout.substr(0, layout.find(':'));
    m_spec.groups = std::max(m_spec.groups, groupCount(parseNumber<std::int64_t>(afterLast(layout, ':')).value_or(1)));
}

bool GeDescriptor::wants(std::string_view key) {
    return key == "origin_shape" || key == "origin_format" || key == "format_for_int" || key == "groups" ||
           key.starts_with("_datadump_");
}

void GeDescriptor::set(std::string_view key, GeValue value) {
    if (key == "origin_shape") {
        m_spec.logicalShape = std::move(value.integers);
    } else if (key == "origin_format") {
        m_spec.logicalFormat = value.string();
    } else if (key == "format_for_int") {
        m_spec.groups = std::max(m_spec.groups, groupsOf(value.integer()));
    } else if (key == "groups") {
        m_spec.groups = std::max(m_spec.groups, groupCount(value.integer()));
    } else if (key == "_datadump_origin_name") {
        m_originalName = value.string();
    } else if (key == "_datadump_origin_output_index") {
        m_originalSlot = value.integer();
    } else if (key == "_datadump_origin_format") {
        m_originalFormat = value.string();
    } else if (key == "_datadump_ref") {
        m_redirection = value.string();
    }
}

std::string GeDescriptor::textOf(std::string_view data) const {
    return constantText(m_spec.type, data, m_spec.shape->empty());
}

Port GeDescriptor::toPort(std::size_t slot, GraphBuilder& builder) && {
    // An origin shape that was never set is written like that of a scalar.
    if (m_spec.logicalShape && m_spec.logicalShape->empty() && !m_spec.shape->empty()) {
        m_spec.logicalShape.reset();
    }
    dropUnknownRank(m_spec.shape);
    dropUnknownRank(m_spec.logicalShape);
    // The origin shape is in the order of origin_format, so the other record of the format only fills a gap.
    if (!namesAxes(m_spec.logicalFormat) && namesAxes(m_originalFormat)) {
        m_spec.logicalFormat = m_originalFormat;
    } else if (m_spec.logicalFormat == "RESERVED"sv) {
        m_spec.logicalFormat.clear();
    }
    if (!isGroupedFormat(m_spec.format)) {
        m_spec.groups = 1;
    }
    Port port{.spec = builder.intern(m_spec), .redirection = std::move(m_redirection)};
    if (!m_originalName.empty()) {
        port.original = fmt::format("{}:{}", m_originalName, m_originalSlot.value_or(slot));
    }
    return port;
}

void GeOperator::addInput(std::string input) {
    const std::size_t colon = input.rfind(':');
    const auto slot = colon == std::string::npos ? std::nullopt : parseNumber<std::int32_t>(afterLast(input, ':'));
    if (slot) {
        input.resize(colon);
    }
    const std::int32_t number = slot.value_or(0);
    inputs.push_back({std::move(input), number < 0 ? NamedInput::kControl : static_cast<std::uint32_t>(number)});
}

void GeOperator::addSubgraph(std::string name) {
    if (!name.empty()) {
        node.subgraphs.push_back(std::move(name));
    }
}

bool GeOperator::wants(std::string_view key) {
    constexpr std::array kInformative{
        kOriginalNames,        kInputMemory, kOutputMemory, "_datadump_is_multiop"sv, "_L1_fusion_sub_graph_no"sv,
        "_parent_node_index"sv};
    return key.ends_with(kKernelNameSuffix) || !isBookkeeping(key) || std::ranges::count(kInformative, key) > 0;
}

void GeOperator::set(std::string_view key, GeValue value) {
    if (key == kOriginalNames) {
        node.originalNames = std::move(value.strings);
        std::erase(node.originalNames, "");
    } else if (key == kInputMemory) {
        m_inputMemory = std::move(value.integers);
    } else if (key == kOutputMemory) {
        m_outputMemory = std::move(value.integers);
    } else if (!key.ends_with(kKernelNameSuffix)) {
        addAttribute(node, key, value.text());
    } else if (attributeOf(node, "kernel").empty()) {
        addAttribute(node, "kernel", value.string());
    }
}

void GeOperator::addTo(GraphBuilder& builder) && {
    node.role = roleOf(node.type);
    node.closesLoop = node.type == "NextIteration" || node.type == "RefNextIteration";
    node.inputPorts = toPorts(inputDescriptors, m_inputMemory, builder);
    node.outputPorts = toPorts(outputDescriptors, m_outputMemory, builder);
    // Their order in a file is that of a hash table.
    std::ranges::sort(node.attributes, {}, &Attribute::name);
    std::string key = node.name;
    builder.add(std::move(key), std::move(node), std::move(inputs));
}

Graph finishGeGraph(GraphBuilder& builder, std::string name, GraphFlaws& flaws, bool isPartial) {
    Graph& graph = builder.link(flaws, isPartial);
    graph.name = std::move(name);
    for (GraphNode& node : graph.nodes) {
        spreadGroups(node, graph, builder);
    }
    return std::move(graph);
}

} // namespace dumpscope::cann
