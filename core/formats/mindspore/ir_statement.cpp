#include "core/formats/mindspore/ir_statement.h"

#include "core/base/text.h"
#include "core/formats/mindspore/graph_nodes.h"
#include "core/formats/mindspore/ir_syntax.h"

#include <algorithm>

namespace dumpscope::mindspore {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// What lies inside the first bracket `open` in `text`; `text` is left with what follows it.
std::optional<std::string_view> takeNext(std::string_view& text, char open) {
    text.remove_prefix(std::min(text.find(open), text.size()));
    return takeBracketed(text);
}

void applyDeviceTypes(std::string_view list, std::vector<TensorSpec>& specs) {
    const std::vector<std::string_view> types = splitItems(list);
    for (std::size_t slot = 0; slot < types.size(); ++slot) {
        if (slot < specs.size()) {
            applyDeviceType(types[slot], specs[slot]);
        } else if (TensorSpec spec; slot == specs.size() && applyDeviceType(types[slot], spec)) {
            specs.push_back(std::move(spec));
        }
    }
}

void readHostTypes(std::string_view inputs, std::string_view outputs, IrNode& parsed) {
    for (const std::string_view item : splitItems(inputs)) {
        const HostType type = parseHostType(item);
        parsed.inputSpecs.push_back(type.isTuple || type.specs.empty() ? TensorSpec() : type.specs.front());
    }
    parsed.outputSpecs = parseHostType(outputs).specs;
}

void readAttributes(std::string_view text, GraphNode& node) {
    text.remove_prefix(std::min(text.find("primitive_attrs:"), text.size()));
    for (const std::string_view item : splitItems(takeNext(text, '{').value_or(""))) {
        const std::string_view name = item.substr(0, item.find(':'));
        if (name.size() < item.size() && !isBookkeeping(name)) {
            addAttribute(node, name, plainValue(trimmed(item.substr(name.size() + 1))));
        }
    }
}

/// Reads "%3(x) = Callee(operands) attributes", or "Return(operand)".
bool readCall(std::string_view text, IrNode& parsed) {
    constexpr std::string_view kEquals = " = ";
    constexpr std::string_view kTypePrefix = "PrimFunc_";
    if (const std::size_t equals = text.find(kEquals); text.starts_with('%') && equals != kNowhere) {
        parsed.key = text.substr(0, text.find_first_of("( "));
        text.remove_prefix(equals + kEquals.size());
    }
    const std::string_view callee = text.substr(0, text.find_first_of("(["));
    text.remove_prefix(callee.size());
    // A computed callee may be followed by the graphs that it can stand for, in square brackets.
    if (text.starts_with('[')) {
        takeBracketed(text);
    }
    const std::optional<std::string_view> operands = takeBracketed(text);
    if (!operands || callee.empty()) {
        return false;
    }
    GraphNode& node = parsed.node;
    parsed.operands = splitItems(*operands);
    node.type = callee.substr(callee.starts_with(kTypePrefix) ? kTypePrefix.size() : 0);
    if (callee.starts_with('%')) {
        node.type = "Call";
        parsed.operands.push_back(callee);
    } else if (callee.find('@') != kNowhere) {
        node.type = "Call";
        node.subgraphs.emplace_back(afterLast(callee, '@'));
    }
    for (const std::string_view operand : parsed.operands) {
        if (operand.starts_with('@')) {
            node.subgraphs.emplace_back(operand.substr(1));
        }
    }
    readAttributes(text, node);
    return true;
}

} // namespace

bool IrStatement::startsAt(std::string_view line) {
    return line.starts_with('%') || line.starts_with("Return(") || line.starts_with("return(");
}

void IrStatement::addLine(std::string_view line) {
    if (line.empty() || (m_call.empty() && !startsAt(line))) {
        return;
    }
    if (line.starts_with(':') || line.starts_with('#') || !m_details.empty()) {
        m_details.append(line).append("\n");
    } else {
        // The value of a tensor can take several lines.
        m_call.append(m_call.empty() ? "" : " ").append(line);
    }
}

std::optional<IrNode> IrStatement::parse() const {
    IrNode parsed;
    if (!readCall(m_call, parsed)) {
        return std::nullopt;
    }
    std::string_view scope;
    bool hasHostTypes = false;
    for (std::string_view line : split(m_details, '\n')) {
        const bool isTypes = line.starts_with(": (<") || line.starts_with(": ()");
        // Older releases give the full name alone on a line.
        if (line.starts_with("# Fullname") || (line.starts_with(": (") && !isTypes && line.find('/') != kNowhere)) {
            parsed.node.name = takeNext(line, '(').value_or("");
        } else if (line.starts_with("# Scope") || line.starts_with("# scope")) {
            scope = takeNext(line, '(').value_or("");
        } else if (isTypes) {
            const std::string_view inputs = takeNext(line, '(').value_or("");
            const std::string_view outputs = takeNext(line, '(').value_or("");
            if (hasHostTypes) {
                applyDeviceTypes(inputs, parsed.inputSpecs);
                applyDeviceTypes(outputs, parsed.outputSpecs);
            } else {
                readHostTypes(inputs, outputs, parsed);
                hasHostTypes = true;
            }
        }
    }
    parsed.node.sourceLines = sourceLinesOf(m_details);
    completeOperator(parsed.node, scope, afterLast(parsed.key, '%'));
    return parsed;
}

std::vector<TensorSpec> parseDeclaredTypes(std::string_view text) {
    text.remove_prefix(std::min(text.find('<'), text.size()));
    std::vector<TensorSpec> specs = parseHostType(text).specs;
    takeBracketed(text);
    text.remove_prefix(std::min(text.find('<'), text.size()));
    applyDeviceTypes(text, specs);
    return specs;
}

} // namespace dumpscope::mindspore
