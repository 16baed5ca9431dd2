#include "core/catalog/overflows.h"

#include "core/base/language.h"

#include <fmt/core.h>

namespace dumpscope {
namespace {

using ExecutionsByTask = std::unordered_multimap<std::uint64_t, const Execution*>;

ExecutionsByTask executionsOf(const Catalog& catalog, std::size_t lastChunk) {
    ExecutionsByTask executions;
    const ChunkList& chunks = catalog.chunks();
    for (std::size_t end = lastChunk + 1; end > 0 && chunks[end - 1]->place == chunks[lastChunk]->place; --end) {
        for (const Execution& op : chunks[end - 1]->executions) {
            if (op.task) {
                executions.emplace(*op.task, &op);
            }
        }
    }
    return executions;
}

/// The record is written just after its operator's file. Graph inputs borrow the ids of their consumers.
const Execution* tie(const OverflowRecord& record, const ExecutionsByTask& executions, const StringPool& strings) {
    const auto merit = [&](const Execution* op) {
        const bool inTime = op->time <= record.time;
        return std::tuple(strings[op->type] != "Data", inTime, inTime ? op->time : ~op->time);
    };
    for (const OverflowRecord::Ids& ids : record.ids) {
        const Execution* best = nullptr;
        for (auto [it, end] = executions.equal_range(ids.task.value_or(UINT64_MAX)); it != end; ++it) {
            const Execution* op = it->second;
            const bool matches =
                op->graph == record.graph && (!op->stream || !ids.stream || *op->stream == *ids.stream);
            if (matches && (best == nullptr || merit(op) > merit(best))) {
                best = op;
            }
        }
        if (best != nullptr) {
            return best;
        }
    }
    return nullptr;
}

/// A description is kept in English, as the index and bundles outlast a choice of language.
std::string inUsersLanguage(std::string_view description) {
    std::string text;
    while (!description.empty()) {
        const std::size_t end = std::min({description.find("; "), description.find(": "), description.size()});
        text.append(translated(description.substr(0, end))).append(description.substr(end, 2));
        description.remove_prefix(std::min(end + 2, description.size()));
    }
    return text;
}

} // namespace

Overflows::Overflows(const Catalog& catalog) {
    const StringPool& strings = catalog.pools().strings;
    for (std::size_t i = 0; i < catalog.chunks().size(); ++i) {
        // Records are in the last chunk of their place.
        const Chunk& chunk = *catalog.chunks()[i];
        const ExecutionsByTask executions = chunk.overflows.empty() ? ExecutionsByTask() : executionsOf(catalog, i);
        for (const OverflowRecord& record : chunk.overflows) {
            m_runs.insert(chunk.place.run);
            if (const Execution* op = tie(record, executions, strings)) {
                m_descriptions.emplace(op, inUsersLanguage(record.description));
            } else {
                m_untied.push_back({chunk.files[record.file].path(strings),
                                    translated("an overflow ({}) in an operator that was not dumped",
                                               inUsersLanguage(record.description))});
            }
        }
    }
}

const std::string* Overflows::of(const TensorView& tensor) const {
    const auto found = m_descriptions.find(&tensor.execution());
    return found == m_descriptions.end() ? nullptr : &found->second;
}

} // namespace dumpscope
