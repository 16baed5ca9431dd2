#pragma once

#include "core/source/source.h"

namespace dumpscope {

/// TRANSITIONAL: use `openSource`.
class RunReader {
public:
    using SnapshotHandler = DumpSource::SnapshotHandler;
    RunReader(std::vector<std::string> paths, ReadOptions options)
        : m_source(openSource(std::move(paths), std::move(options))) {}
    Result<Catalog> read(const Job& job, const SnapshotHandler& onSnapshot = {}) {
        return m_source->read(job, onSnapshot);
    }
    Catalog recall(const Job& job) { return m_source->recall(job); }
    Result<Survey> survey(const Job& job) { return m_source->survey(job); }
    Result<> saveIndex() { return m_source->saveIndex(); }

private:
    std::unique_ptr<DumpSource> m_source;
};
using DumpReader = RunReader;

} // namespace dumpscope
