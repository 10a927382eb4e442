// The slot protocol: which buffer a frame may write, and which a consumer may read. It is plain
// logic with no driver call, so a model test can run it in random interleavings. Not thread-safe.
//
// Each array has a few buffers, its slots, and a short history of versions: from frame N on, the
// array lies in slot S. A frame `claim`s a slot, which forgets the versions that lay in it, and
// adds a version with `change` and `publish`. The slot of the last version is not handed out, so
// the frame can read it, and can be abandoned.
//
// A host runs ahead of its GPU, so by the time a frame finishes, work that overwrites it can be
// enqueued already. Under `latest` a consumer therefore reserves a snapshot of all arrays, often
// before its frame has finished. That pins the slots, and `claim` passes over pinned slots. A
// snapshot goes through these roles:
//
//     unused -> pending (reserved) -> shown (leases get it) -> retired (still being read) -> unused
//
// A producer that is short of memory can `seize` a pinned slot, which retires each snapshot that
// has it. Under `lockstep` there are no snapshots: consumers look in the histories, and a write
// waits until its slot is unpinned.
#pragma once

#include "interop/slots/array_history.hpp"
#include "interop/slots/snapshot.hpp"

#include <transom/bridge.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace transom::interop {

class SlotTable {
public:
    explicit SlotTable(Pacing pacing) : pacing_(pacing) {}

    /// The table borrows the array until `remove`.
    void add(ArrayHistory& array, const Shape& shape);
    void remove(ArrayHistory& array) noexcept;
    /// Lets go of every slot. Only shapes and counts can be read afterwards.
    void clear() noexcept;
    [[nodiscard]] const std::vector<ArrayHistory*>& arrays() const noexcept { return arrays_; }

    // ---- Producers ----

    /// A slot to write that is not the last published. Null when one must be made and `adopt`ed.
    /// Under `lockstep` it can still be pinned, and the writer waits for that to end.
    std::shared_ptr<Slot> claim(ArrayHistory& array, std::size_t bytes);
    /// The last published slot, or null if there is none that is large enough.
    std::shared_ptr<Slot> claim_in_place(ArrayHistory& array, std::size_t bytes);
    void adopt(ArrayHistory& array, const std::shared_ptr<Slot>& slot);
    /// Ends a claim whose write will never be published.
    static void abandon(Slot& slot) noexcept;

    /// Makes a change part of the next `publish`. With no `written` slot the contents stay.
    void change(ArrayHistory& array, std::shared_ptr<Slot> written, std::size_t count,
                const Shape& shape, std::size_t bytes);
    std::uint64_t publish();
    /// Records that the streams have finished every frame up to this one.
    void finish(std::uint64_t frame) noexcept { finished_ = frame; }

    [[nodiscard]] std::uint64_t published() const noexcept { return published_; }
    [[nodiscard]] std::uint64_t finished() const noexcept { return finished_; }

    // ---- Producers that are short of memory, under `latest` ----

    /// The slot to `seize` when `claim` has none. It is a spare one, preferably one that no
    /// consumer is reading, or else with `in_place` the last published. Null if there is none. It
    /// is never one that the lease of `own` has, since the caller could not wait for that.
    [[nodiscard]] std::shared_ptr<Slot> find_victim(const ArrayHistory& array, std::size_t bytes,
                                                    bool in_place, const Reader* own) const;
    /// Claims a slot whoever holds it. Before writing it, wait until no reader `leases` it, and
    /// then for each one's `last_read`.
    void seize(ArrayHistory& array, Slot& slot);
    /// Lets go of all but `kept` of an array's slots, the last published and claimed ones among
    /// them, and of the snapshots that hold the others. Returns those slots, outgrown ones too.
    std::vector<std::shared_ptr<Slot>> shrink(ArrayHistory& array, std::size_t kept);
    /// Lets go of the slots that neither the producers' rotation nor a snapshot needs.
    void trim() noexcept;

    // ---- Consumers, under `latest` ----

    /// Gives each reader that has room a snapshot. Call it after a frame is abandoned.
    void reserve_all();
    /// Reserves a frame even if an open one is writing over it, so that the consumer finds it lost.
    void reserve_overwritten(Reader& reader);

    void add_reader(Reader& reader);
    /// The reader's submissions must have finished.
    void remove_reader(Reader& reader) noexcept;
    /// An inactive reader keeps only what it is still reading.
    void set_active(Reader& reader, bool active);
    /// Makes an inactive reader active, with the last published frame as the first that it gets.
    void activate_at_last(Reader& reader);

    /// The pending snapshot, if its frame has finished.
    [[nodiscard]] const Snapshot* ready(const Reader& reader) const noexcept;
    /// Swaps the pending snapshot for a newer finished one, if that has not been overwritten.
    void upgrade_pending(Reader& reader);
    /// Gives the pending snapshot up for the one that would be reserved now, finished or not.
    void renew_pending(Reader& reader);
    /// Shows the `ready` snapshot.
    void promote(Reader& reader);
    /// While a lease is open, the snapshot that was shown keeps its slots even if it is retired.
    static void open_lease(Reader& reader) noexcept;
    void close_lease(Reader& reader);
    /// The consumer's submission number `read` uses the shown snapshot, or the leased one.
    static void note_read(Reader& reader, std::uint64_t read) noexcept;
    /// Records that its submissions up to `read` have finished, and frees what only those read.
    void finish_reads(Reader& reader, std::uint64_t read);

    /// The array as the snapshot has it. That is not `intact` if a frame has written in place.
    [[nodiscard]] const Version& version(const Snapshot& snapshot, const ArrayHistory& array) const;

private:
    [[nodiscard]] std::size_t position(const ArrayHistory& array) const noexcept;
    void take(Slot& slot) noexcept;
    void forget(ArrayHistory& array, std::size_t versions) noexcept;
    void forget_versions_in(ArrayHistory& array, const Slot& slot) noexcept;
    void drop_smaller(ArrayHistory& array, std::size_t bytes) noexcept;
    void drop_spares(ArrayHistory& array, std::size_t kept, bool keeps_held) noexcept;
    void evict(const Slot& slot) noexcept;
    [[nodiscard]] bool is_held(const Slot& slot) const noexcept;
    [[nodiscard]] bool is_being_overwritten(std::uint64_t frame) const noexcept;
    void reserve(Reader& reader, bool even_overwritten = false);
    void fill(Snapshot& snapshot, std::uint64_t frame);

    Pacing pacing_;
    std::vector<ArrayHistory*> arrays_;
    std::vector<Reader*> readers_;
    std::uint64_t last_id_ = 0;
    std::uint64_t last_write_id_ = 0;
    std::uint64_t published_ = 0;
    std::uint64_t finished_ = 0;
    /// The oldest frame of which no array has been overwritten.
    std::uint64_t oldest_intact_ = 0;
};

} // namespace transom::interop
