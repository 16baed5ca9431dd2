#include "core/catalog/chunk.h"

#include "core/base/hash.h"
#include "core/base/text.h"

#include <algorithm>
#include <thread>

namespace dumpscope {

namespace {

std::atomic<std::uint64_t>& clock() {
    static std::atomic<std::uint64_t> ticks = 0;
    return ticks;
}

struct NameParts {
    std::string_view head;
    std::uint64_t number = 0;
    std::string_view tail;
};

NameParts partsOf(std::string_view name) {
    constexpr std::size_t kShortestTimestamp = 13;
    for (std::string_view rest = name; !rest.empty();) {
        const std::string_view field = afterLast(rest, '.');
        const std::size_t start = rest.size() - field.size();
        if (field.size() >= kShortestTimestamp && field.front() != '0') {
            if (const auto number = parseNumber<std::uint64_t>(field)) {
                return {name.substr(0, start), *number, name.substr(rest.size())};
            }
        }
        rest = rest.substr(0, start == 0 ? 0 : start - 1);
    }
    return {.head = name};
}

} // namespace

FormId Pools::formOf(const TensorSpec& spec) {
    return forms.intern(
        spec.hash(), [&](const TensorForm& form) { return form.spec() == spec; }, [&] { return TensorForm(spec); });
}

void Pools::shareRecords(Chunk& chunk) {
    Hash names;
    for (const Execution& execution : chunk.executions) {
        names.add(execution.name.index());
    }
    m_executions.share(chunk.executions, names.value());
    m_attributes.share(chunk.attributes, names.value());
    m_tensors.share(chunk.tensors, names.value());
    m_forms.share(chunk.forms, names.value());
}

FileRecord FileRecord::make(StringPool& strings, StringId folder, std::string_view name, FileStamp stamp) {
    const NameParts parts = partsOf(name);
    return {folder, strings.intern(parts.head), strings.intern(parts.tail), parts.number, stamp};
}

void FileRecord::prefetch(const StringPool& strings, std::string_view name) {
    strings.prefetch(partsOf(name).head);
}

std::string FileRecord::path(const StringPool& strings) const {
    std::string text;
    text.reserve(strings[folder].size() + strings[head].size() + strings[tail].size() + 21);
    text.append(strings[folder]).append("/").append(strings[head]);
    if (number != 0) {
        text.append(std::to_string(number));
    }
    return text.append(strings[tail]);
}

std::uint64_t contentKey(const FileRecord& file, const TensorRecord& tensor, FormId form) {
    Hash hash;
    hash.add(file.folder.index()).add(file.head.index()).add(file.number).add(file.tail.index());
    hash.add(file.stamp.hash());
    return hash.add(tensor.offset).add(form.index()).value();
}

Moment Moment::now() {
    return {clock().fetch_add(1)};
}

ChunkStatistics::ChunkStatistics(std::vector<Statistics> known, bool mayBeScanned)
    : m_statistics(std::move(known)), m_ticks(mayBeScanned ? m_statistics.size() : 0) {
    for (std::size_t tensor = 0; tensor < m_ticks.size(); ++tensor) {
        m_ticks[tensor].store(m_statistics[tensor].known() ? 0 : kPending, std::memory_order_relaxed);
    }
}

const Statistics& ChunkStatistics::unknown() {
    static const Statistics kUnknown;
    return kUnknown;
}

std::uint64_t ChunkStatistics::awaitTick(std::size_t tensor) const {
    // The writer is only a few instructions from done.
    while (m_ticks[tensor].load() == kWriting) {
        std::this_thread::yield();
    }
    return m_ticks[tensor].load();
}

void ChunkStatistics::settle(std::size_t tensor, Statistics statistics) {
    if (m_ticks.empty()) {
        return;
    }
    // The clock is read after the tensor is claimed. So a reader that found it pending has an earlier moment.
    if (std::uint64_t expected = kPending; m_ticks[tensor].compare_exchange_strong(expected, kWriting)) {
        m_statistics[tensor] = std::move(statistics);
        m_ticks[tensor].store(clock().load(), std::memory_order_release);
    }
    // Whoever comes second relies on the statistics too.
    (void)awaitTick(tensor);
}

void Chunk::setStatistics(std::vector<Statistics> known) {
    const bool hasValues = std::ranges::find(tensors, Content::Values, &TensorRecord::content) != tensors.end();
    statistics = ChunkStatistics(std::move(known), hasValues);
}

} // namespace dumpscope
