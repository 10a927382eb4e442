#pragma once

#include "present/ranks/pixel_pool.hpp"
#include "present/ranks/words.hpp"

#include <transom/viewer.hpp>

#include <functional>
#include <memory>
#include <thread>

namespace transom::present {

/// One collective operation, with all the memory that it uses.
struct Transfer {
    Transfer(transom_collective_kind what, WordList given) : kind(what), words(std::move(given)) {}

    transom_collective_kind kind;
    WordList words;
    /// For an all-to-all. `Group::start` makes room for what is received.
    std::vector<std::int32_t> send_counts;
    std::vector<std::int32_t> receive_counts;
    WordList received;
    /// If they have memory, these take the places of `words` and of `received`.
    PixelList sent_pixels;
    PixelList received_pixels;

private:
    friend class Group;
    std::vector<std::int32_t> send_starts_;
    std::vector<std::int32_t> receive_starts_;
    transom_collective call_ = {};
};

std::size_t sum_of_counts(std::span<const std::int32_t> counts) noexcept;

/// A viewer's ranks, through the program's communicator. Only the thread that made it may start or
/// test a transfer, or close it.
class Group {
public:
    enum Channel : std::int32_t { steps, pictures };

    /// Collective.
    explicit Group(const Communicator& communicator);
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group();

    [[nodiscard]] int rank() const noexcept { return rank_; }
    [[nodiscard]] int size() const noexcept { return size_; }
    [[nodiscard]] bool is_own_thread() const noexcept;

    /// These two throw if the transport fails. It may then still use the transfer's memory, which
    /// is therefore never freed.
    void start(Channel channel, const std::shared_ptr<Transfer>& transfer);
    [[nodiscard]] bool test(const std::shared_ptr<Transfer>& transfer);
    static void abandon(std::shared_ptr<Transfer> transfer);

    /// Before any other transfer: the maxima of all ranks' words. It blocks.
    WordList all_max(WordList words);
    /// The same: throws on all ranks if any has an error. `own` is null on the others.
    void share_error(const std::exception_ptr& own);

    /// `ending` is called if the transport is about to end, and must close the group.
    void on_ending(std::function<void()> ending) { ending_ = std::move(ending); }
    void close() noexcept;
    [[nodiscard]] bool is_closed() const noexcept { return group_ == nullptr; }

private:
    void check(const char* error, const std::shared_ptr<Transfer>& transfer) const;

    const Communicator communicator_;
    const std::thread::id thread_;
    void* group_ = nullptr;
    std::int32_t rank_ = 0;
    std::int32_t size_ = 1;
    std::function<void()> ending_;
};

} // namespace transom::present
