// A picture's collectives. The thread that draws may not call the communicator, so it leaves them
// here, and the program's thread starts and tests them whenever it is inside the library. All
// ranks must ask for the same ones in the same order.
#pragma once

#include "present/ranks/group.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>

namespace transom::present {

class PictureChannel {
public:
    using Pending = std::shared_ptr<Transfer>;
    /// Thrown by a wait once the transport has failed.
    struct Broken {};

    PictureChannel(int rank, int size) : rank_(rank), size_(size) {}

    [[nodiscard]] int rank() const noexcept { return rank_; }
    [[nodiscard]] int size() const noexcept { return size_; }

    // ---- For the thread that draws ----

    Pending start(Transfer transfer);
    Transfer& wait(const Pending& pending);
    /// Starts one, and waits for its words.
    WordList run(transom_collective_kind kind, WordList words);
    /// Every rank gets rank 0's bytes.
    std::string broadcast(const std::string& bytes);
    /// Rank 0 receives the words of all, one rank after the other. `counts` are each rank's, which
    /// only it needs.
    Pending start_gather(WordList words, std::span<const Word> counts);
    /// Such a gather with no memory yet, to which this rank gives `own_count` words.
    [[nodiscard]] Transfer plan_gather(std::size_t own_count, std::span<const Word> counts) const;

    // ---- For the program's thread ----

    /// Starts what has been asked for, and tests what has been started. True if either has
    /// happened.
    bool advance(Group& group);
    /// Whether there is anything to test.
    [[nodiscard]] bool is_under_way() const noexcept { return !started_.empty(); }
    /// Until something is asked for, or `wake` is called.
    void sleep(std::chrono::nanoseconds longest);
    void break_off();

    /// On any thread.
    void wake();
    /// On any thread. The thread that draws calls it once, in the wait that it is in, or its next.
    void call_in_wait(std::function<void()> errand);

private:
    const int rank_;
    const int size_;
    /// Only the program's thread uses it.
    std::vector<Pending> started_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Pending> asked_;
    /// What has been asked for, and is not done.
    std::vector<const Transfer*> undone_;
    std::function<void()> errand_;
    bool is_woken_ = false;
    bool is_broken_ = false;
};

/// Bytes with their length, padded to words.
WordList words_of_bytes(std::string_view bytes);
/// Takes those off the front.
std::string take_bytes(std::span<const Word>& words);

} // namespace transom::present
