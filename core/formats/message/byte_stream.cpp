#include "core/formats/message/byte_stream.h"

#include "core/base/language.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {

ByteStream::ByteStream(const File& file, const Job& job, std::uint64_t offset)
    : m_file(file), m_job(job), m_progress(job, translated("Reading the graph"), file.size()),
      m_blockEnd(std::min(offset, file.size())) {}

void ByteStream::refill() {
    if (failed() || m_blockEnd == m_file.size()) {
        return;
    }
    if (m_job.stopped()) {
        stop(cancelled().value());
        return;
    }
    const Result<Bytes> block = m_file.view(m_blockEnd, std::min(kBlockSize, m_file.size() - m_blockEnd), m_block);
    if (!block) {
        stop(block.error());
        return;
    }
    m_window = asText(*block);
    m_blockEnd += m_window.size();
    m_progress.advance(m_window.size());
}

void ByteStream::skip(std::uint64_t count) {
    if (count <= m_window.size()) {
        consume(count);
    } else if (count > m_file.size() - offset()) {
        failAsCutOff();
    } else {
        m_blockEnd = offset() + count;
        m_window = {};
    }
}

void ByteStream::skipByteOrderMark() {
    constexpr std::string_view kMark = "\xEF\xBB\xBF";
    if (window().starts_with(kMark)) {
        consume(kMark.size());
    }
}

void ByteStream::fail(const Message& cause) {
    stop({m_file.path(), Message("at byte {}: {}", countText(offset()), cause)});
}

void ByteStream::failAsCutOff() {
    stop({m_file.path(), Message("the file is cut off")});
}

void ByteStream::stop(Error fault) {
    if (!m_fault) {
        m_fault = std::move(fault);
    }
    m_window = {};
}

} // namespace dumpscope
