#pragma once

#include "core/base/file.h"
#include "core/base/job.h"

#include <optional>

namespace dumpscope {

/// Reads a file forwards, a block at a time. The first fault (damage, a failed read, a stop request) is kept and ends
/// the stream, so a parser unwinds by itself and its caller checks once.
class ByteStream {
public:
    static constexpr int kEnd = -1;
    static constexpr std::uint64_t kBlockSize = 256 * kKiB;

    ByteStream(const File& file, const Job& job, std::uint64_t offset = 0);

    std::uint64_t offset() const { return m_blockEnd - m_window.size(); }

    /// The next bytes, as many as are at hand. Empty only at the end.
    std::string_view window() {
        if (m_window.empty()) {
            refill();
        }
        return m_window;
    }
    /// Passes over bytes of the window.
    void consume(std::size_t count) { m_window.remove_prefix(count); }

    int peek() { return window().empty() ? kEnd : static_cast<unsigned char>(m_window.front()); }
    /// A byte that has to be there, or else the file is cut off.
    int take() {
        const int byte = peek();
        if (byte == kEnd) {
            failAsCutOff();
        } else {
            consume(1);
        }
        return byte;
    }

    /// Passes over bytes that have to be there, without reading them.
    void skip(std::uint64_t count);
    void skipByteOrderMark();

    void fail(const Message& cause);
    void failAsCutOff();
    bool failed() const { return m_fault.has_value(); }
    const std::optional<Error>& fault() const { return m_fault; }

private:
    void refill();
    void stop(Error fault);

    const File& m_file;
    const Job& m_job;
    ProgressMeter m_progress;
    Buffer m_block;
    std::string_view m_window;
    std::uint64_t m_blockEnd;
    std::optional<Error> m_fault;
};

} // namespace dumpscope
