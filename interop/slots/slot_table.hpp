// The slot protocol, as plain logic: which slot a frame may write, and which a display may read.
//
// A host runs ahead of its GPU, so by the time a frame finishes, work that overwrites it can be
// enqueued already. A display therefore reserves a snapshot, often before its frame has finished,
// which takes those slots out of the producers' rotation. Not thread-safe.
#pragma once

#include <transom/bridge.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace transom::interop {

/// One buffer of an array.
struct Slot {
    std::size_t capacity = 0;
    /// Names the last write, and changes as soon as the next is allowed. Zero: nothing of use.
    std::uint64_t content = 0;
    /// How many snapshots, leases and staging copies hold it.
    int pins = 0;
    /// An open frame has it.
    bool claimed = false;
};

/// An array from one frame on.
struct Version {
    std::uint64_t frame = 0;
    /// Null until a frame writes the array, which counts as zeros till then.
    std::shared_ptr<Slot> slot = nullptr;
    std::uint64_t content = 0;
    std::size_t count = 0;
    Shape shape = {};

    [[nodiscard]] bool intact() const noexcept { return !slot || slot->content == content; }
};

/// The ledger's page for one array.
struct Track {
    /// Grows with each track that is added.
    std::uint64_t id = 0;
    std::vector<std::shared_ptr<Slot>> slots;
    /// Oldest first, and never empty.
    std::vector<Version> history;

    [[nodiscard]] const Version& last() const noexcept { return history.back(); }
    /// Null once that version has been forgotten.
    [[nodiscard]] const Version* at(std::uint64_t frame) const noexcept;
};

/// Every array as of one frame.
struct Snapshot {
    enum class Role { unused, pending, shown, retired };

    Role role = Role::unused;
    std::uint64_t frame = 0;
    /// The display's last submission that reads it.
    std::uint64_t last_read = 0;
    /// In the order of the ledger's tracks.
    std::vector<Version> versions;
};

/// What one display holds under `latest`.
class Reader {
public:
    /// `depth`, at least two, is how many snapshots it may hold at once.
    explicit Reader(std::size_t depth) : snapshots_(depth) {}

    [[nodiscard]] const Snapshot* find(Snapshot::Role role) const noexcept;

private:
    friend class Ledger;
    Snapshot* edit(Snapshot::Role role) noexcept;

    std::vector<Snapshot> snapshots_;
    std::uint64_t reads_finished_ = 0;
    bool active_ = false;
};

class Ledger {
public:
    explicit Ledger(Pacing pacing) : pacing_(pacing) {}

    void add(Track& track, const Shape& shape);
    void remove(Track& track) noexcept;
    /// Lets go of every slot. Only shapes and counts can be read afterwards.
    void clear() noexcept;
    [[nodiscard]] const std::vector<Track*>& tracks() const noexcept { return tracks_; }

    // ---- Producers ----

    /// A slot to write that is not the last published. Null when one must be made and `adopt`ed.
    /// Under `lockstep` it can still be pinned, and the writer waits for that to end.
    std::shared_ptr<Slot> claim(Track& track, std::size_t bytes);
    /// The last published slot, or null if there is none that is large enough.
    std::shared_ptr<Slot> claim_in_place(Track& track, std::size_t bytes);
    void adopt(Track& track, const std::shared_ptr<Slot>& slot);
    /// Ends a claim whose write will never be published.
    static void abandon(Slot& slot) noexcept;

    /// Makes a change part of the next `publish`. With no `written` slot the contents stay.
    void change(Track& track, const std::shared_ptr<Slot>& written, std::size_t count,
                const Shape& shape, std::size_t bytes);
    std::uint64_t publish();
    /// Every frame up to this one has been done by its stream.
    void finish(std::uint64_t frame) noexcept { finished_ = frame; }

    [[nodiscard]] std::uint64_t published() const noexcept { return published_; }
    [[nodiscard]] std::uint64_t finished() const noexcept { return finished_; }

    // ---- Displays, under `latest` ----

    void enrol(Reader& reader);
    /// Its reads must have finished.
    void dismiss(Reader& reader) noexcept;
    /// An inactive reader keeps only what it is still reading.
    void set_active(Reader& reader, bool active);

    /// The pending snapshot, if its frame has finished.
    [[nodiscard]] const Snapshot* ready(const Reader& reader) const noexcept;
    /// Swaps the pending snapshot for a newer finished one, if that has not been overwritten.
    void trade_up(Reader& reader);
    /// Gives the pending snapshot up for the one that would be reserved now, finished or not.
    void renew(Reader& reader);
    /// Shows the `ready` snapshot.
    void promote(Reader& reader);
    /// The display's submission number `read` uses the shown snapshot.
    static void note_read(Reader& reader, std::uint64_t read) noexcept;
    /// Its submissions up to `read` have finished.
    void collect(Reader& reader, std::uint64_t read);

    [[nodiscard]] const Version& version(const Snapshot& snapshot, const Track& track) const;

private:
    [[nodiscard]] std::size_t position(const Track& track) const noexcept;
    void take(Slot& slot) noexcept;
    void forget(Track& track, std::size_t versions) noexcept;
    void forget_versions_in(Track& track, const Slot& slot) noexcept;
    void drop_smaller(Track& track, std::size_t bytes) noexcept;
    void reserve(Reader& reader);
    void fill(Snapshot& snapshot, std::uint64_t frame);
    static void release(Snapshot& snapshot) noexcept;

    Pacing pacing_;
    std::vector<Track*> tracks_;
    std::vector<Reader*> readers_;
    std::uint64_t last_id_ = 0;
    std::uint64_t last_content_ = 0;
    std::uint64_t published_ = 0;
    std::uint64_t finished_ = 0;
    /// The oldest frame of which no array has been overwritten.
    std::uint64_t floor_ = 0;
};

} // namespace transom::interop
