#pragma once

#include "core/base/output.h"
#include "proto/bundle.pb.h"

#include <stop_token>
#include <unordered_map>

// The outer form of a bundle: a heading, compressed sections, and the manifest that lists them.
namespace dumpscope::bundle {

namespace pb = proto::bundle;

/// Raise it only with a change that an earlier release would misread, and keep reading every earlier version.
constexpr std::uint32_t kFormatVersion = 1;
constexpr std::uint64_t kValueBlockBytes = 64 * kKiB;
constexpr std::uint64_t kMaxSectionBytes = kGiB;

class ContainerWriter {
public:
    explicit ContainerWriter(Output output);

    /// Takes what `compress` gave. Equal bytes are stored once.
    pb::Section add(std::string_view packed);
    std::uint64_t size() const { return m_size; }
    bool failed() const { return m_output.failed(); }
    Result<> finish(const pb::Manifest& manifest);

private:
    void write(std::string_view bytes);

    Output m_output;
    std::uint64_t m_size = 0;
    std::unordered_map<std::uint64_t, pb::Section> m_written;
};

/// For any number of threads. Every error names the file.
class Container {
public:
    static Result<std::shared_ptr<const Container>> open(const std::string& path);

    const std::string& path() const { return m_path; }
    std::uint64_t size() const { return m_size; }
    const pb::Manifest& manifest() const { return m_manifest; }
    /// A hash of all that it holds.
    std::uint64_t identity() const { return m_identity; }

    /// The bytes as they are stored, if they match their checksum.
    Result<std::string> packed(const pb::Section& section) const;
    Result<std::string> unpacked(const pb::Section& section, std::uint64_t limit) const;
    Result<> readValues(const pb::Values& values, std::uint64_t offset, std::span<std::byte> target) const;
    /// Checks every section against its checksum, without unpacking any.
    Result<> verify(const std::stop_token& stop) const;
    tl::unexpected<Error> damaged(const Message& how) const;

private:
    explicit Container(const File& file) : m_path(file.path()), m_size(file.size()) {}
    Result<> readManifest(const File& file);

    /// The file is not kept open, as a run may have more shards than a process may have files.
    std::string m_path;
    std::uint64_t m_size;
    pb::Manifest m_manifest;
    std::uint64_t m_identity = 0;
};

/// Calls `use` with the values of each tensor that has any.
template <class Use>
void forEachValues(const pb::Manifest& manifest, Use use) {
    for (const pb::StoredUnit& unit : manifest.units()) {
        for (const pb::Part& part : unit.parts()) {
            for (const pb::Values& values : part.values()) {
                use(values);
            }
        }
    }
}

} // namespace dumpscope::bundle
