#include "core/formats/cann/container.h"
#include "core/formats/cann/overflow_record.h"

namespace dumpscope::cann {
namespace {

constexpr std::uint64_t kMaxRecordSize = kMiB;

Result<std::vector<OverflowEvent>> readEvents(const File& file, FileEncoding encoding) {
    if (encoding == FileEncoding::Json) {
        ASSIGN_OR_RETURN(const std::string text, readFile(file, kMaxRecordSize));
        return decodeOverflowJson(text);
    }
    ASSIGN_OR_RETURN(const ExecutionFile container, readContainer(file));
    if (container.damage) {
        return file.fail(container.damage->message);
    }
    if (container.op.tensors.empty()) {
        return file.fail(Message("the overflow record is missing"));
    }
    const StoredArray& array = container.op.tensors.front().array;
    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes payload, file.view(array.offset, std::min(*array.spec.size, kMaxRecordSize), scratch));
    return decodeOverflowRecord(payload);
}

} // namespace

Result<std::vector<OverflowReport>> readOverflowFile(const File& file, FileEncoding encoding) {
    ASSIGN_OR_RETURN(const std::vector<OverflowEvent> events, readEvents(file, encoding));
    std::vector<OverflowReport> reports;
    reports.reserve(events.size());
    for (const OverflowEvent& event : events) {
        reports.push_back({{event.task, event.stream}, Message("{}: {}", event.unit, event.cause)});
    }
    return reports;
}

} // namespace dumpscope::cann
