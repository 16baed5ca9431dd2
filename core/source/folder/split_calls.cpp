#include "core/source/folder/split_calls.h"

#include "core/base/hash.h"

#include <algorithm>
#include <utility>

namespace dumpscope {
namespace {

const LaunchName& launchNameOf(const PlannedFile* file) {
    return file->named.parts.op;
}

bool isApiLevel(const PlannedFile* file) {
    return launchNameOf(file).kind == LaunchKind::ApiCall;
}

/// All replays of a file have the same size. The last may be cut off.
std::uint64_t replayCount(const OpenExecution& part) {
    const std::uint64_t size = part.content.endOfTensors;
    const bool hasSeveral = launchNameOf(part.planned).isCaptured && part.file && size > 0;
    return hasSeveral ? (part.file->size() + size - 1) / size : 1;
}

/// Points the tensors at a later replay, which begins as the first does.
Result<> moveToReplay(OpenExecution& part, std::uint64_t replay) {
    const File& file = *part.file;
    const std::uint64_t size = part.content.endOfTensors;
    const std::uint64_t start = replay * size;
    if (file.size() - start < size) {
        return file.fail(Message("the file is cut off in replay {} of its captured stream", replay));
    }
    std::uint64_t first = 0;
    std::uint64_t later = 0;
    RETURN_IF_ERROR(file.read(0, std::as_writable_bytes(std::span(&first, 1))));
    RETURN_IF_ERROR(file.read(start, std::as_writable_bytes(std::span(&later, 1))));
    if (first != later) {
        return file.fail(
            Message("the replays of its captured stream differ in size, so the later ones cannot be read"));
    }
    for (TensorEntry& tensor : part.content.op.tensors) {
        tensor.array.offset += start;
    }
    return {};
}

std::pair<Direction, std::uint32_t> firstPortOf(const OpenExecution& part) {
    const TensorEntry& first = part.content.op.tensors.front();
    return {first.io, first.slot};
}

bool hasOutputs(const OpenExecution& part) {
    return std::ranges::count(part.content.op.tensors, Direction::Output, &TensorEntry::io) > 0;
}

/// Outputs belong to the files before them, unless those have the same outputs.
bool continues(std::span<const OpenExecution> before, const OpenExecution& part) {
    const LaunchName& launch = launchNameOf(part.planned);
    const auto leavesRoom = [&](const OpenExecution& other) {
        const bool isOtherOutput = launch.kind == LaunchKind::Function && firstPortOf(other) != firstPortOf(part);
        return launchNameOf(other.planned).name == launch.name && (!hasOutputs(other) || isOtherOutput);
    };
    // A function has far fewer outputs. This bounds the files that are open at once.
    constexpr std::size_t kMostFiles = 64;
    return firstPortOf(part).first == Direction::Output && before.size() < kMostFiles &&
           std::ranges::all_of(before, leavesRoom);
}

} // namespace

std::uint64_t callKey(const PlannedFile& file) {
    const LaunchName& launch = file.named.parts.op;
    Hash key = Hash().add(reinterpret_cast<std::uintptr_t>(file.folder));
    if (launch.kind == LaunchKind::Operator) {
        return key.add(file.name).value();
    }
    return key.add(launch.kind == LaunchKind::Function ? launch.name : launch.type).value();
}

void CallGrouper::add(const PlannedFile& file, const Execution& record, std::uint64_t key) {
    const LaunchName& launch = launchNameOf(&file);
    const std::size_t next = m_executions.size();
    const auto [last, isFirstOfStream] = m_lastCallOfStream.try_emplace(launch.stream, next);
    std::size_t& position = last->second;
    if (launch.kind != LaunchKind::GeneratedCall) {
        position = m_calls.try_emplace(key, next).first->second;
    } else if (!isFirstOfStream) {
        // Its files follow each other on their stream, and nothing else shows that they belong together.
        const LaunchName& before = launchNameOf(m_executions[position].parts.back());
        if (before.kind != LaunchKind::GeneratedCall || before.name != launch.name) {
            position = next;
        }
    }
    if (position == next) {
        m_executions.push_back({.record = record, .format = file.named.format});
        m_executions.back().parts.reserve(2);
    }
    m_executions[position].parts.push_back(&file);
}

void planReplays(std::vector<PlannedExecution>& executions, const std::stop_token& stop) {
    constexpr std::size_t kCallsPerSample = 32;
    constexpr std::uint64_t kMostPlannedReplays = 4096;
    DumpFileReader reader;
    std::vector<PlannedExecution> later;
    std::size_t calls = 0;
    std::uint64_t replays = 1;
    for (PlannedExecution& call : executions) {
        if (call.parts.empty() || !launchNameOf(call.parts.front()).isCaptured || stop.stop_requested()) {
            continue;
        }
        if (calls++ % kCallsPerSample == 0) {
            const auto sample = reader.readExecution(*call.parts.front(), DumpFileReader::Stamping::Leave);
            if (sample) {
                replays = std::min(replayCount(*sample), kMostPlannedReplays);
            }
        }
        call.isLastReplay = replays == 1;
        for (std::uint32_t replay = 1; replay < replays; ++replay) {
            PlannedExecution& again = later.emplace_back(call);
            again.replay = replay;
            again.isLastReplay = replay + 1 == replays;
        }
    }
    std::ranges::stable_sort(later, {}, &PlannedExecution::replay);
    std::ranges::move(later, std::back_inserter(executions));
}

bool readSplitCall(std::span<const PlannedFile* const> parts, std::uint64_t replay, DumpFileReader& reader,
                   std::vector<Error>& problems, const JoinedFilesHandler& onExecution) {
    const auto stamping = replay == 0 ? DumpFileReader::Stamping::Stamp : DumpFileReader::Stamping::Leave;
    const bool hasKernels = !std::ranges::all_of(parts, isApiLevel);
    std::vector<OpenExecution> joined;
    const auto flush = [&] {
        if (!joined.empty()) {
            std::ranges::sort(joined, {}, firstPortOf);
            onExecution(joined);
            joined.clear();
        }
    };
    bool hasLaterReplay = false;
    for (const PlannedFile* planned : parts) {
        // The files of the API repeat its kernels' tensors. Its results count only if the last kernel's are lost.
        const bool resultsAreLost = !joined.empty() && !hasOutputs(joined.back());
        if (hasKernels && isApiLevel(planned) && !resultsAreLost) {
            continue;
        }
        Result<OpenExecution> part = reader.readExecution(*planned, stamping);
        if (!part) {
            problems.push_back(part.error());
            continue;
        }
        const std::uint64_t replays = replayCount(*part);
        if (replay >= replays) {
            continue;
        }
        if (const Result<> moved = replay > 0 ? moveToReplay(*part, replay) : Result<>(); !moved) {
            problems.push_back(moved.error());
            continue;
        }
        hasLaterReplay |= replay + 1 < replays;
        if (std::optional<Error> damage = std::exchange(part->content.damage, std::nullopt)) {
            problems.push_back(std::move(*damage));
        }
        if (part->content.op.tensors.empty()) {
            continue;
        }
        if (!continues(joined, *part)) {
            flush();
        }
        joined.push_back(std::move(*part));
    }
    flush();
    return hasLaterReplay;
}

void numberReplay(std::span<Execution> executions, std::uint32_t replay) {
    if (executions.size() == 1) {
        executions.front().occurrence = replay;
        return;
    }
    std::unordered_map<StringId, std::uint32_t> counts;
    for (Execution& execution : executions) {
        execution.occurrence = counts[execution.name]++;
    }
    for (Execution& execution : executions) {
        execution.occurrence += replay * counts[execution.name];
    }
}

} // namespace dumpscope
