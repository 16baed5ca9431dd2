#pragma once

#include "core/config/expected_tensors.h"

namespace dumpscope {

enum class WriteKind : std::uint8_t {
    Operator,
    /// An operator that may turn out to launch no task, and then has no file.
    View,
    /// Also a weight, for MindSpore.
    GraphInput,
    /// The outputs of one operator, as they are after another has run.
    Watched,
};

constexpr std::array<std::string_view, 4> kWriteKindNames{"operator", "view", "graph_input", "watched"};

struct Volume {
    std::uint64_t files = 0;
    std::uint64_t tensors = 0;
    /// Those whose bytes are left out, as their size is unknown.
    std::uint64_t unsized = 0;
    std::uint64_t payloadBytes = 0;
    /// An estimate, with headers and whole blocks.
    std::uint64_t diskBytes = 0;

    /// Sums stop at the largest number.
    void add(const Volume& more, std::uint64_t times = 1);
};

/// What is written for one execution of an operator.
struct ExpectedWrite {
    OperatorId op;
    WriteKind kind = WriteKind::Operator;
    /// A glob for the names of its files. Empty if it has only rows in a file that the step shares.
    std::string files;
    std::vector<ExpectedTensor> tensors;
    Volume volume;
};

/// What the dumper would write in one step of one rank, if each chosen operator runs once.
struct Forecast {
    std::vector<ExpectedWrite> writes;
    Volume perStep;
    /// By `WriteKind`.
    std::array<Volume, kWriteKindNames.size()> byKind;
    /// Over all chosen steps. Absent if every step is dumped.
    std::optional<Volume> perRank;

    /// For want of a graph, some operators and tensors are taken from the dump.
    bool usesDump = false;
    /// Each is counted once.
    bool hasSubgraphs = false;
    bool omitsConstants = false;
    /// What only an unsupported pattern selects is not counted.
    bool omitsPattern = false;
};

Result<Forecast> forecastOf(const DumpConfig& config, const Inventory& inventory, const Job& job);

} // namespace dumpscope
