#pragma once

#include "core/base/hash.h"
#include "core/base/id.h"
#include "core/base/system/thread_storage.h"

#include <array>
#include <bit>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dumpscope {

/// No two calls in a process give the same number.
std::uint64_t nextSerialNumber();

/// For a mutex that is held for much less time than it takes to sleep and be woken.
std::unique_lock<std::mutex> lockBriefly(std::mutex& mutex);

/// Stores each distinct value once. Any thread may add or read at any time, and values never move.
/// Ids have gaps and depend on the timing of threads: nothing that a user sees may depend on their order.
template <class Value>
class Interner {
public:
    /// The id of the stored value for which `matches` holds, or else of a new one from `make`.
    template <class Matches, class Make>
    Id<Value> intern(std::uint64_t hash, Matches matches, Make make) {
        // The same values come again in each rank. What a thread has seen lately needs no lock.
        ThreadState& thread = stateOfThread();
        const auto tag = static_cast<std::uint32_t>(hash) | kUsed;
        Recent& seen = thread.recent[(hash >> 40) % thread.recent.size()];
        if (seen.interner == m_serialNumber && seen.slot.tag == tag && matches((*this)[seen.slot.id])) {
            return seen.slot.id;
        }
        Shard& shard = m_shards[(hash >> 32) % m_shards.size()];
        const std::unique_lock lock = lockBriefly(shard.mutex);
        if (2 * shard.used >= shard.table.size()) {
            shard.grow();
        }
        Slot& slot = shard.find(tag, [&](Id<Value> id) { return matches((*this)[id]); });
        if (slot.tag == 0) {
            slot = {tag, append(make(), m_lanes[thread.serialNumber % m_lanes.size()])};
            ++shard.used;
        }
        seen = {m_serialNumber, slot};
        return slot.id;
    }

    const Value& operator[](Id<Value> id) const { return valueAt(id); }

    /// All ids given out so far are below this.
    std::size_t size() const {
        const std::scoped_lock lock(m_mutex);
        return m_size;
    }

private:
    static constexpr std::uint32_t kUsed = 1U << 31;
    static constexpr std::size_t kIdsPerRun = 32;

    struct Slot {
        std::uint32_t tag = 0;
        Id<Value> id;
    };

    struct Recent {
        std::uint64_t interner = 0;
        Slot slot;
    };

    struct ThreadState {
        std::uint64_t serialNumber = nextSerialNumber();
        std::vector<Recent> recent = std::vector<Recent>(16384);
    };

    /// Gives out a run of ids. Threads that took turns at one counter would spend their time waiting for it.
    struct alignas(64) Lane {
        std::mutex mutex;
        std::size_t next = 0;
    };

    static ThreadState& stateOfThread() {
        thread_local auto& state = newForThread<ThreadState>();
        return state;
    }

    Value& valueAt(Id<Value> id) const {
        const std::size_t position = std::size_t{id.index()} + kIdsPerRun;
        return m_starts[std::bit_width(position) - 1][position - std::bit_floor(position)];
    }

    Id<Value> append(Value value, Lane& lane) {
        const std::scoped_lock lock(lane.mutex);
        if (lane.next % kIdsPerRun == 0) {
            lane.next = addRun();
        }
        const Id<Value> id(lane.next++);
        valueAt(id) = std::move(value);
        return id;
    }

    /// Gives the first of its ids.
    std::size_t addRun() {
        const std::scoped_lock lock(m_mutex);
        const std::size_t position = m_size + kIdsPerRun;
        const std::size_t block = std::bit_width(position) - 1;
        if (std::has_single_bit(position)) {
            m_blocks[block].reserve(position);
            m_starts[block] = m_blocks[block].data();
        }
        m_blocks[block].resize(m_blocks[block].size() + kIdsPerRun);
        return std::exchange(m_size, m_size + kIdsPerRun);
    }

    /// A flat table, as this is looked up several times for every file and a node-based one misses the cache more.
    struct alignas(64) Shard {
        std::mutex mutex;
        std::vector<Slot> table;
        std::size_t used = 0;

        /// The matching slot, or the free one where it would be.
        template <class Matches>
        Slot& find(std::uint32_t tag, Matches matches) {
            for (std::size_t at = tag;; ++at) {
                if (Slot& slot = table[at & (table.size() - 1)];
                    slot.tag == 0 || (slot.tag == tag && matches(slot.id))) {
                    return slot;
                }
            }
        }

        void grow() {
            const std::size_t size = std::max<std::size_t>(2 * table.size(), 16);
            const std::vector<Slot> old = std::exchange(table, std::vector<Slot>(size));
            for (const Slot& slot : old) {
                if (slot.tag != 0) {
                    find(slot.tag, [](Id<Value>) { return false; }) = slot;
                }
            }
        }
    };

    std::array<Shard, 256> m_shards;
    std::array<Lane, 16> m_lanes;
    std::uint64_t m_serialNumber = nextSerialNumber();
    std::array<Value*, 33> m_starts{};
    /// Block k holds 2^k values, so none ever has to grow.
    std::array<std::vector<Value>, 33> m_blocks;
    mutable std::mutex m_mutex;
    std::size_t m_size = 0;
};

/// The default id is the empty string.
using StringId = Id<std::string>;

class StringPool {
public:
    StringPool() { add({}); }

    StringId intern(std::string_view text) { return text.empty() ? StringId() : add(text); }
    const std::string& operator[](StringId id) const { return m_strings[id]; }
    std::size_t size() const { return m_strings.size(); }

private:
    StringId add(std::string_view text);

    Interner<std::string> m_strings;
};

} // namespace dumpscope
