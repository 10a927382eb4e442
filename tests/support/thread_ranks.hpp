// A communicator whose ranks are threads of this process, so that viewers which span ranks can run
// on the stand-in drivers and under the sanitizers.
//
// It is as strict as MPI may be. An operation ends only when all ranks have started it, and only in
// a call of `test`. The test fails if
// - a callback comes on another thread than the one that opened, or after `close`;
// - ranks start different kinds or counts at one position of a channel;
// - an operation's words change while it is under way;
// - a rank closes with an operation under way, or with fewer started than another rank;
// - a rank never closes.
#pragma once

#include <transom/viewer.hpp>

#include <array>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace support {

/// Thread-safe. One viewer at a time may have it open.
class ThreadRanks {
public:
    enum Channel : std::size_t { steps, pictures };
    enum class Callback { start, test };

    /// What a rank has started on a channel since it opened.
    struct Traffic {
        std::size_t operations = 0;
        std::size_t words = 0;

        bool operator==(const Traffic&) const = default;
        Traffic operator-(const Traffic& before) const {
            return {operations - before.operations, words - before.words};
        }
    };

    explicit ThreadRanks(int size);

    [[nodiscard]] int size() const noexcept { return static_cast<int>(members_.size()); }
    [[nodiscard]] transom::Communicator comm(int rank);

    /// Runs it on a thread for each rank, and then checks that all have closed. If they hang, it
    /// says where each one is, and ends the process. The settings below last until it returns.
    void run(const std::function<void(int rank)>& program);
    /// The program's own barrier.
    void meet();

    [[nodiscard]] Traffic traffic(int rank, Channel channel) const;
    [[nodiscard]] bool is_open(int rank) const;

    /// No operation of the pictures' channel ends from this position on, until `release`.
    void hold_pictures(std::size_t position);
    void release();
    /// That callback of a rank fails for the operation at this position. The others hear nothing.
    void fail(int rank, Callback callback, Channel channel, std::size_t position);
    /// As with sockets, an operation fails if a rank has closed without starting it. MPI would
    /// leave it under way for ever.
    void report_closed_ranks();
    /// Allows the ranks to leave a channel's operations unfinished.
    void allow_abandoning(Channel channel);
    /// On the rank's thread: what MPI_Finalize does.
    void finalize(int rank);

private:
    using Words = std::vector<std::int64_t>;

    /// One rank's part of an operation, as it was at the start.
    struct Part {
        transom_collective_kind kind;
        Words words;
        /// For an all-to-all.
        std::vector<Words> sent = {};
        std::vector<std::int32_t> receive_counts = {};
    };
    struct Member {
        ThreadRanks* job = nullptr;
        int rank = 0;
        std::thread::id thread = {};
        bool is_open = false;
        transom_ending_callback ending = nullptr;
        void* viewer = nullptr;
        std::array<std::vector<Part>, 2> started = {};
        /// By their positions.
        std::array<std::map<std::size_t, const transom_collective*>, 2> under_way = {};
    };
    struct Failure {
        int rank;
        Callback callback;
        std::size_t channel;
        std::size_t position;

        bool operator==(const Failure&) const = default;
    };
    struct Settings {
        std::size_t held_from = SIZE_MAX;
        std::optional<Failure> failure = std::nullopt;
        bool reports_closed_ranks = false;
        std::array<bool, 2> allows_abandoning = {};
    };

    void open(Member& member, transom_ending_callback ending, void* viewer);
    const char* start(Member& member, transom_collective& call);
    const char* test(Member& member, transom_collective& call, std::int32_t& is_done);
    void close(Member& member);

    // With the mutex.
    static void check_caller(const Member& member);
    [[nodiscard]] bool do_parts_match(std::size_t channel, std::size_t position) const;
    void deliver(const Member& member, transom_collective& call) const;
    void check_all_closed() const;
    [[noreturn]] void report_hang() const;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Member> members_;
    Settings settings_;
    std::size_t arrivals_ = 0;
};

} // namespace support
