#pragma once

#include "core/base/hash.h"
#include "core/base/id.h"

#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <span>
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
        Shard& shard = m_shards[shardOf(hash)];
        const auto tag = static_cast<std::uint32_t>(hash) | kUsed;
        const auto isMatch = [&](Id<Value> id) { return matches((*this)[id]); };
        // The same values come again in each rank, and finding one needs no lock.
        if (const Entry known = shard.find(tag, isMatch); known.tag != 0) {
            return known.id;
        }
        const std::unique_lock lock = lockBriefly(shard.mutex);
        if (const Entry known = shard.find(tag, isMatch); known.tag != 0) {
            return known.id;
        }
        thread_local const std::uint64_t kThread = nextSerialNumber();
        const Id<Value> id = append(make(), m_lanes[kThread % m_lanes.size()]);
        shard.add({tag, id});
        return id;
    }

    /// Starts to load what `intern` will look at. For a new value that is never in the cache.
    [[gnu::always_inline]] void prefetch(std::uint64_t hash) const {
        __builtin_prefetch(m_shards[shardOf(hash)].firstSlotOf(static_cast<std::uint32_t>(hash) | kUsed));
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

    /// Without a tag it is free.
    struct alignas(8) Entry {
        std::uint32_t tag = 0;
        Id<Value> id;
    };

    /// Gives out a run of ids. Threads that took turns at one counter would spend their time waiting for it.
    struct alignas(64) Lane {
        std::mutex mutex;
        std::size_t next = 0;
    };

    std::size_t shardOf(std::uint64_t hash) const { return (hash >> 32) % m_shards.size(); }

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
    class Shard {
    public:
        /// Without the lock, it may overlook an entry.
        template <class Matches>
        Entry find(std::uint32_t tag, Matches matches) const {
            // A table is published before its size, so it is never smaller.
            const std::size_t size = m_size.load(std::memory_order_acquire);
            const Slot* table = m_table.load(std::memory_order_acquire);
            for (std::size_t step = 0; step < size; ++step) {
                const Entry entry = table[(tag + step) & (size - 1)].load(std::memory_order_acquire);
                if (entry.tag == 0 || (entry.tag == tag && matches(entry.id))) {
                    return entry;
                }
            }
            return {};
        }

        const void* firstSlotOf(std::uint32_t tag) const {
            const std::size_t size = m_size.load(std::memory_order_acquire);
            return size == 0 ? nullptr : &m_table.load(std::memory_order_acquire)[tag & (size - 1)];
        }

        /// Needs the lock.
        void add(Entry entry) {
            if (2 * m_used >= m_size) {
                grow();
            }
            place(entry, std::span(m_table.load(), m_size));
            ++m_used;
        }

        /// In a cache line of its own, as threads that only search would lose theirs each time it is taken.
        std::mutex mutex;

    private:
        using Slot = std::atomic<Entry>;

        static void place(Entry entry, std::span<Slot> table) {
            std::size_t at = entry.tag & (table.size() - 1);
            while (table[at].load(std::memory_order_relaxed).tag != 0) {
                at = (at + 1) & (table.size() - 1);
            }
            table[at].store(entry, std::memory_order_release);
        }

        void grow() {
            std::vector<Slot> larger(std::max<std::size_t>(2 * m_size, 16));
            for (const Slot& slot : std::span(m_table.load(), m_size)) {
                if (const Entry entry = slot.load(std::memory_order_relaxed); entry.tag != 0) {
                    place(entry, larger);
                }
            }
            m_table = m_tables.emplace_back(std::move(larger)).data();
            m_size = m_tables.back().size();
        }

        std::size_t m_used = 0;
        alignas(64) std::atomic<Slot*> m_table = nullptr;
        std::atomic<std::size_t> m_size = 0;
        /// The earlier ones stay, as another thread may still be searching them.
        std::vector<std::vector<Slot>> m_tables;
    };

    std::array<Shard, 256> m_shards;
    std::array<Lane, 16> m_lanes;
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
    /// Call it a little before interning a text that is probably new.
    void prefetch(std::string_view text) const;
    const std::string& operator[](StringId id) const { return m_strings[id]; }
    std::size_t size() const { return m_strings.size(); }

private:
    StringId add(std::string_view text);

    Interner<std::string> m_strings;
};

} // namespace dumpscope
