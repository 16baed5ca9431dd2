#pragma once

#include "core/formats/message/byte_stream.h"
#include "core/graph/graph_builder.h"

// What the readers of all graph formats share.
namespace dumpscope {

/// In one file. Each graph counts as a node too.
constexpr std::size_t kMaxGraphNodes = 5'000'000;
/// On either side of a node.
constexpr std::size_t kMaxPorts = 100'000;
constexpr std::size_t kMaxAttributes = 40;
constexpr std::size_t kMaxAttributeSize = 200;
/// The values of larger constants are not kept.
constexpr std::size_t kMaxConstantElements = 16;

constexpr std::string_view kValueAttribute = "value";

/// What has been read of a file so far.
struct GraphReading {
    std::vector<Graph> graphs;
    GraphFlaws flaws;
    std::size_t nodeCount = 0;

    /// Whether the node that was just read is whole and within the limit, past which the stream fails.
    bool admitNode(ByteStream& stream);
};

/// Whether a list of `count` ports may grow. If not, the stream fails.
bool admitPort(ByteStream& stream, std::size_t count);

/// Makes name and value printable and short. Leaves out an empty value, and any attribute past the limit.
void addAttribute(GraphNode& node, std::string_view name, std::string_view value);
/// Empty if there is none.
std::string_view attributeOf(const GraphNode& node, std::string_view name);

/// Adds to a list with commas, unless that is already longer than an attribute may be.
void appendItem(std::string& list, std::string_view item);

/// "0.5" or "[1, 2]"; empty if there are too many elements, or they cannot be decoded.
std::string constantText(ElementType type, std::string_view data, bool isScalar);

/// The number in "kernel_graph_3", "kernel_graph3" or "ge_proto_00012_graph_3_Build.txt".
std::optional<std::uint32_t> graphNumberIn(std::string_view name);

} // namespace dumpscope
