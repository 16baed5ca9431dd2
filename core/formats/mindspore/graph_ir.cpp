#include "core/formats/mindspore/graph_ir.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/formats/mindspore/graph_nodes.h"
#include "core/formats/mindspore/ir_statement.h"
#include "core/formats/mindspore/ir_syntax.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope::mindspore {
namespace {

constexpr std::string_view kParameterPrefix = "%para";
constexpr std::string_view kGraphPrefix = "subgraph @";

/// What follows the colon in a line such as "# IR entry: @kernel_graph0", if it has that label.
std::optional<std::string_view> headerValue(std::string_view line, std::string_view label) {
    if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with(label)) {
        return std::nullopt;
    }
    return trimmed(line.substr(line.find(':') + 1));
}

/// "%para3_fc.weight". Only the number identifies it: a use may spell the name otherwise than the declaration.
struct ParameterName {
    std::string_view key;
    std::string_view name;

    explicit ParameterName(std::string_view text)
        : key(text.substr(0, text.find('_'))), name(text.substr(key.size() < text.size() ? key.size() + 1 : 1)) {}
};

class IrReader {
public:
    IrReader(ByteStream& stream, GraphReading& reading) : m_stream(stream), m_reading(reading) {}

    void read() {
        m_stream.skipByteOrderMark();
        while (readLine()) {
            if (m_builder) {
                readBodyLine(trimmed(m_line));
            } else {
                readOuterLine(trimmed(m_line));
            }
        }
        if (m_builder || m_reading.graphs.size() < m_graphCount) {
            m_stream.failAsCutOff();
        }
        if (m_builder) {
            closeGraph();
        }
        std::vector<Graph>& graphs = m_reading.graphs;
        if (const auto entry = std::ranges::find(graphs, m_entry, &Graph::name); entry != graphs.end()) {
            std::rotate(graphs.begin(), entry, entry + 1);
        }
    }

private:
    struct Declaration {
        std::string text;
        std::string types;
    };

    bool readLine() {
        m_line.clear();
        for (std::string_view window = m_stream.window(); !window.empty(); window = m_stream.window()) {
            const std::string_view piece = window.substr(0, window.find('\n'));
            m_line += piece;
            m_stream.consume(std::min(piece.size() + 1, window.size()));
            if (m_line.size() + m_statement.size() > kMaxIrStatementSize) {
                m_stream.fail(Message("a statement passes the limit of {}", sizeText(kMaxIrStatementSize)));
            } else if (piece.size() < window.size()) {
                return true;
            }
        }
        return !m_line.empty() && !m_stream.failed();
    }

    void readOuterLine(std::string_view line) {
        if (const auto entry = headerValue(line, "IR entry")) {
            m_entry = afterLast(*entry, '@');
        } else if (const auto count = headerValue(line, "Total subgraph")) {
            m_graphCount = std::max<std::size_t>(parseNumber<std::size_t>(*count).value_or(1), 1);
        } else if (line.starts_with(kParameterPrefix) && m_reading.admitNode(m_stream)) {
            const std::string_view text = line.substr(0, line.find_first_of(": "));
            m_declarationByKey.try_emplace(std::string(ParameterName(text).key), m_declarations.size());
            m_declarations.push_back({std::string(text), std::string(line.substr(text.size()))});
        } else if (line.starts_with(kGraphPrefix) && m_reading.admitNode(m_stream)) {
            openGraph(line.substr(kGraphPrefix.size()));
        }
    }

    void readBodyLine(std::string_view line) {
        if (line == "}" || IrStatement::startsAt(line)) {
            addStatement();
        }
        if (line == "}") {
            closeGraph();
        } else {
            m_statement.addLine(line);
        }
    }

    /// Takes "name(%para1_x, %para2_y) {".
    void openGraph(std::string_view heading) {
        m_builder.emplace();
        m_graphName = heading.substr(0, heading.find_first_of("( "));
        if (m_graphName == m_entry) {
            for (const Declaration& declaration : m_declarations) {
                addParameter(declaration.text, {});
            }
        }
        heading.remove_prefix(std::min(heading.rfind('('), heading.size()));
        for (const std::string_view parameter : splitItems(takeBracketed(heading).value_or(""))) {
            if (parameter.starts_with(kParameterPrefix)) {
                addParameter(parameter.substr(0, parameter.find_first_of(": ")), {});
            }
        }
    }

    void closeGraph() {
        m_reading.graphs.push_back(finishGraph(*m_builder, m_graphName, m_reading.flaws, m_stream.failed()));
        m_builder.reset();
    }

    std::vector<Port> toPorts(const std::vector<TensorSpec>& specs) {
        std::vector<Port> ports(specs.size());
        std::ranges::transform(specs, ports.begin(),
                               [this](const auto& spec) { return Port{m_builder->intern(spec)}; });
        return ports;
    }

    /// Adds a node without inputs, unless it is there already, and gives its key.
    std::string addLeaf(std::string key, GraphNode node, std::vector<Port> ports) {
        if (!m_builder->contains(key) && m_reading.admitNode(m_stream)) {
            node.outputPorts = std::move(ports);
            m_builder->add(key, std::move(node));
        }
        return key;
    }

    /// A subgraph can use the parameters of the entry graph, and then gets a node of its own for them.
    std::string addParameter(std::string_view text, std::vector<Port> ports) {
        std::string key(ParameterName(text).key);
        if (m_builder->contains(key)) {
            return key;
        }
        if (const auto found = m_declarationByKey.find(key); found != m_declarationByKey.end()) {
            text = m_declarations[found->second].text;
            ports = toPorts(parseDeclaredTypes(m_declarations[found->second].types));
        }
        return addLeaf(std::move(key), parameterNode(std::string(ParameterName(text).name)), std::move(ports));
    }

    /// Gives the key of the node that an operand stands for. `ports` has what its consumer says about it.
    std::string addOperand(std::string_view operand, std::vector<Port> ports) {
        if (operand.starts_with(kParameterPrefix)) {
            return addParameter(operand, std::move(ports));
        }
        std::string text(operand);
        if (operand.starts_with('%')) {
            return text;
        }
        if (operand.starts_with('$')) {
            return addLeaf(text, {.name = text, .type = "FreeVariable", .role = NodeRole::Input}, std::move(ports));
        }
        if (operand == "U" || operand == "IO" || operand.starts_with("UMonad") || operand.starts_with("IOMonad")) {
            return addLeaf(text, constantNode(text, {}, true), {});
        }
        const std::string name = fmt::format("const-{}", ++m_constantCount);
        return addLeaf(name, constantNode(name, plainValue(operand), false), std::move(ports));
    }

    void addStatement() {
        const IrStatement statement = std::exchange(m_statement, {});
        if (statement.size() == 0) {
            return;
        }
        std::optional<IrNode> parsed = statement.parse();
        if (!parsed) {
            m_stream.fail(Message("the node that ends here cannot be understood"));
        }
        if (!parsed || !admitPort(m_stream, parsed->operands.size())) {
            return;
        }
        GraphNode& node = parsed->node;
        node.inputPorts = toPorts(parsed->inputSpecs);
        node.outputPorts = toPorts(parsed->outputSpecs);
        std::vector<NamedInput> inputs;
        for (const std::string_view operand : parsed->operands) {
            std::vector<Port> ports;
            if (inputs.size() < node.inputPorts.size()) {
                ports.push_back(node.inputPorts[inputs.size()]);
            }
            inputs.push_back({addOperand(operand, std::move(ports))});
        }
        if (m_reading.admitNode(m_stream)) {
            m_builder->add(std::string(parsed->key), std::move(node), std::move(inputs));
        }
    }

    ByteStream& m_stream;
    GraphReading& m_reading;
    std::string m_line;
    std::string m_entry;
    std::size_t m_graphCount = 1;
    std::vector<Declaration> m_declarations;
    std::unordered_map<std::string, std::size_t> m_declarationByKey;
    std::size_t m_constantCount = 0;

    /// Present inside the braces of a graph.
    std::optional<GraphBuilder> m_builder;
    std::string m_graphName;
    /// It is known to be whole only when the next one starts.
    IrStatement m_statement;
};

} // namespace

bool isIrText(std::string_view head) {
    for (const std::string_view line : split(trimmed(head.substr(0, 4 * kKiB)), '\n')) {
        if (headerValue(line, "IR entry")) {
            return true;
        }
    }
    return false;
}

void readIrText(ByteStream& stream, GraphReading& reading) {
    IrReader(stream, reading).read();
}

} // namespace dumpscope::mindspore
