#include "core/ticket/operand_tables.h"

#include "core/base/language.h"
#include "core/flow/flow.h"
#include "core/report/call_operands.h"
#include "core/report/common_parts.h"
#include "core/report/stats_report.h"

#include <algorithm>

namespace dumpscope {
namespace {

constexpr std::size_t kOperandsInTerminal = 24;

/// Empty for the call that the ticket is about, unless there are others to tell it from.
Cell groupCell(std::span<const TicketOperand> operands, OperandGroup group) {
    if (operands.back().group == OperandGroup::Call) {
        return {};
    }
    switch (group) {
    case OperandGroup::Call:
        break;
    case OperandGroup::Forward:
        return std::string(translated("its forward call"));
    case OperandGroup::Reference:
        return std::string(translated("the reference"));
    case OperandGroup::ReferenceForward:
        return std::string(translated("the reference's forward call"));
    case OperandGroup::Original:
        return std::string(translated("the clean original"));
    case OperandGroup::Recomputed:
        return std::string(translated("the recomputation"));
    }
    return std::string(translated("this call"));
}

std::string parameterName(const TensorView& tensor) {
    const SignatureEntry* entry = tensor.parameter();
    return entry != nullptr ? std::string(entry->name) : tensor.argument();
}

std::vector<Attribute> attributesInGraph(const TicketOperand& call, const Job& job) {
    const Catalog& catalog = *call.catalog;
    const Result<Flow> flow = Flow::of(catalog, chunksOf(catalog, call.tensor.place()), {.infers = false}, job);
    if (!flow) {
        return {};
    }
    const std::optional<NodeRef>& node = flow->nodeOf(flow->executionOf(call.tensor.id()));
    return node ? node->node().attributes : std::vector<Attribute>();
}

} // namespace

Table operandsTable(std::span<const TicketOperand> operands) {
    std::vector<Column> columns{{"group"},
                                {.key = "group_title", .title = translated("Of"), .namesCall = true},
                                {"op"},
                                {"io", translated("I/O")},
                                {"slot", "#", true},
                                {"argument"},
                                {"name", translated("Name")}};
    std::ranges::copy(statisticsColumns(), std::back_inserter(columns));
    const auto note = std::ranges::find(columns, "note", &Column::key) - columns.begin();
    columns.insert(columns.end(), {{"strides"}, {.key = "npy", .title = translated("File"), .dispensability = 7}});

    std::vector<std::vector<Cell>> rows;
    for (const TicketOperand& operand : operands) {
        const TensorView& tensor = operand.tensor;
        const bool isDumped = operand.group != OperandGroup::Recomputed;
        std::vector<Cell> cells{groupName(operand.group),
                                groupCell(operands, operand.group),
                                textCell(tensor.op()),
                                isDumped ? Cell(directionName(tensor.io())) : Cell(),
                                isDumped ? countCell(tensor.slot()) : Cell(),
                                textCell(tensor.argument()),
                                textCell(parameterName(tensor))};
        appendStatistics(tensor, cells);
        cells[note] = textCell(listText({operand.note.text(), tensor.form().caveat().text()}, "; "));
        const Shape& strides = tensor.form().spec().strides;
        cells.push_back(strides.empty() ? Cell() : Cell(&strides));
        cells.push_back(textCell(operand.file));
        rows.push_back(std::move(cells));
    }
    Table table = tableOf("operands", translated("Operands"), std::move(columns), std::move(rows));
    table.terminalRows = kOperandsInTerminal;
    return table;
}

Table argumentsTable(std::span<const TicketOperand> operands, const Job& job) {
    std::vector<std::vector<Cell>> rows;
    for (const OperandGroup group :
         {OperandGroup::Call, OperandGroup::Forward, OperandGroup::Reference, OperandGroup::ReferenceForward}) {
        const TicketOperand* call = firstOf(operands, group);
        if (call == nullptr) {
            continue;
        }
        const auto add = [&](const std::string& name, std::string value, std::string note) {
            rows.push_back(
                {groupName(group), groupCell(operands, group), name, std::move(value), textCell(std::move(note))});
        };
        const std::vector<Argument> arguments = call->tensor.arguments();
        for (const Argument& argument : arguments) {
            add(operandName(argument), argument.value.text(), argument.isDefault ? translated("by default") : "");
        }
        if (call->tensor.callKind() != CallKind::Kernel) {
            continue;
        }
        for (const Attribute& attribute : attributesInGraph(*call, job)) {
            if (findArgument(arguments, attribute.name) == nullptr) {
                add(attribute.name, attribute.value, translated("from the graph"));
            }
        }
    }
    Table table = tableOf("arguments", translated("Other arguments"),
                          {{"group"},
                           {.key = "group_title", .title = translated("Of"), .namesCall = true},
                           {"name", translated("Name")},
                           {"value", translated("Value")},
                           {"note", translated("Note")}},
                          std::move(rows));
    table.terminalRows = kOperandsInTerminal;
    return table;
}

} // namespace dumpscope
