#pragma once

#include "core/source/folder/dump_file_reader.h"

#include <functional>
#include <memory_resource>
#include <unordered_map>

// Calls whose inputs and outputs lie in separate files. The names say which call a file belongs to; only its header
// says which side it holds.
namespace dumpscope {

/// The same for all files of an aclnn call or of a function.
std::uint64_t callKey(const PlannedFile& file);

/// Gathers files, which are given in time order, as the `parts` of their calls.
class CallGrouper {
public:
    CallGrouper(std::vector<PlannedExecution>& executions, std::size_t files) : m_executions(executions) {
        m_calls.reserve(files);
    }

    /// `record` is what the file's name says, and `key` is its `callKey`.
    void add(const PlannedFile& file, const Execution& record, std::uint64_t key);

private:
    std::vector<PlannedExecution>& m_executions;
    std::pmr::monotonic_buffer_resource m_nodes;
    /// Positions among the executions.
    std::pmr::unordered_map<std::uint64_t, std::size_t> m_calls{&m_nodes};
    std::unordered_map<std::optional<std::uint32_t>, std::size_t> m_lastCallOfStream;
};

/// Each replay of a captured stream appends to the files of its calls. This plans the later replays, each after the
/// whole of the one before. It looks at a few files only: a wrong guess changes the order, and loses nothing.
void planReplays(std::vector<PlannedExecution>& executions, const std::stop_token& stop);

/// Given the files of one execution, in the order of their tensors.
using JoinedFilesHandler = std::function<void(std::span<OpenExecution>)>;

/// Reads one replay of a call, and gives its executions in order. True if its files hold a later replay.
bool readSplitCall(std::span<const PlannedFile* const> parts, std::uint64_t replay, DumpFileReader& reader,
                   std::vector<Error>& problems, const JoinedFilesHandler& onExecution);

/// Sets the occurrences of the executions of one replay of a call. Each replay has the same executions.
void numberReplay(std::span<Execution> executions, std::uint32_t replay);

} // namespace dumpscope
