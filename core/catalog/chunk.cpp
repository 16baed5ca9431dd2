#include "core/catalog/chunk.h"

#include "core/base/hash.h"
#include "core/base/text.h"

namespace dumpscope {

FormId Pools::formOf(const TensorSpec& spec) {
    return forms.intern(
        spec.hash(), [&](const TensorForm& form) { return form.spec() == spec; }, [&] { return TensorForm(spec); });
}

FileRecord FileRecord::make(StringPool& strings, StringId folder, std::string_view name, FileStamp stamp) {
    constexpr std::size_t kShortestTimestamp = 13;
    for (std::string_view rest = name; !rest.empty();) {
        const std::string_view field = afterLast(rest, '.');
        const std::size_t start = rest.size() - field.size();
        if (field.size() >= kShortestTimestamp && field.front() != '0') {
            if (const auto number = parseNumber<std::uint64_t>(field)) {
                return {folder, strings.intern(name.substr(0, start)), strings.intern(name.substr(rest.size())),
                        *number, stamp};
            }
        }
        rest = rest.substr(0, start == 0 ? 0 : start - 1);
    }
    return {folder, strings.intern(name), {}, 0, stamp};
}

std::string FileRecord::path(const StringPool& strings) const {
    std::string text;
    text.reserve(strings[folder].size() + strings[head].size() + strings[tail].size() + 21);
    text.append(strings[folder]).append("/").append(strings[head]);
    return text.append(number != 0 ? std::to_string(number) : "").append(strings[tail]);
}

std::uint64_t contentKey(const FileRecord& file, const TensorRecord& tensor) {
    Hash hash;
    hash.add(file.folder.index()).add(file.head.index()).add(file.number).add(file.tail.index());
    hash.add(file.stamp.size).add(static_cast<std::uint64_t>(file.stamp.modifiedNs));
    return hash.add(tensor.offset).add(tensor.form.index()).value();
}

const Statistics& StatisticsSlot::statistics() const {
    static const Statistics kUnknown;
    return settled() ? m_statistics : kUnknown;
}

void StatisticsSlot::finish(const Statistics& statistics, State outcome) {
    if (State expected = State::Pending; m_state.compare_exchange_strong(expected, State::Writing)) {
        m_statistics = statistics;
        m_state.store(outcome, std::memory_order_release);
    }
    // Whoever comes second relies on the statistics too, and the first is only a few instructions from done.
    while (!settled()) {
    }
}

} // namespace dumpscope
