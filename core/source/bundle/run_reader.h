#pragma once

#include "core/source/folder/dump_reader.h"

namespace dumpscope {

/// Reads whatever a user may open: a dump, or else the bundles that lie there.
class RunReader {
public:
    RunReader(std::vector<std::string> paths, ReadOptions options)
        : m_options(options), m_dump(std::move(paths), std::move(options)) {}

    Result<Catalog> read(const Job& job, const DumpReader::SnapshotHandler& onSnapshot = {});
    Catalog recall(const Job& job) { return m_dump.recall(job); }
    Result<Survey> survey(const Job& job) { return m_dump.survey(job); }
    Result<> saveIndex() { return m_dump.saveIndex(); }

private:
    ReadOptions m_options;
    DumpReader m_dump;
};

} // namespace dumpscope
