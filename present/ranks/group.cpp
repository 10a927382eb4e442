#include "present/ranks/group.hpp"

#include <fmt/format.h>

#include <cstring>
#include <mutex>
#include <numeric>

namespace transom::present {
namespace {

constexpr std::size_t longest_shared_error = 1024;

std::vector<std::int32_t> starts_of(const std::vector<std::int32_t>& counts) {
    std::vector<std::int32_t> starts(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    return starts;
}

std::span<Word> words_in(const PixelList& pixels, WordList& otherwise) noexcept {
    return pixels.memory ? std::span(reinterpret_cast<Word*>(pixels.memory.get()), pixels.count / 2)
                         : std::span(otherwise);
}

} // namespace

std::size_t sum_of_counts(std::span<const std::int32_t> counts) noexcept {
    return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

Group::Group(const Communicator& communicator)
    : communicator_(communicator), thread_(std::this_thread::get_id()) {
    if (communicator.open == nullptr || communicator.start == nullptr ||
        communicator.test == nullptr || communicator.close == nullptr) {
        throw Error("`comm` lacks a callback; take it from <transom/mpi.hpp> or <transom/mpi.h>");
    }
    const transom_ending_callback ending = [](void* self) {
        // It may destroy the group.
        const std::function<void()> call = static_cast<Group*>(self)->ending_;
        call ? call() : static_cast<Group*>(self)->close();
    };
    if (const char* error =
            communicator.open(communicator.handle, ending, this, &group_, &rank_, &size_)) {
        throw Error(fmt::format("`comm` cannot be used: {}", error));
    }
    if (size_ > most_ranks) {
        close();
        throw Error(
            fmt::format("`comm` has {} ranks, and the limit is {}; split it", size_, most_ranks));
    }
}

Group::~Group() {
    close();
}

bool Group::is_own_thread() const noexcept {
    return std::this_thread::get_id() == thread_;
}

void Group::close() noexcept {
    if (group_ != nullptr) {
        communicator_.close(std::exchange(group_, nullptr));
    }
}

void Group::abandon(std::shared_ptr<Transfer> transfer) {
    static std::mutex mutex;
    static auto* const kept = new std::vector<std::shared_ptr<Transfer>>();
    const std::scoped_lock lock(mutex);
    kept->push_back(std::move(transfer));
}

void Group::check(const char* error, const std::shared_ptr<Transfer>& transfer) const {
    if (error != nullptr) {
        abandon(transfer);
        throw Error(fmt::format("rank {} cannot reach the others: {}", rank_, error));
    }
}

void Group::start(Channel channel, const std::shared_ptr<Transfer>& transfer) {
    Transfer& own = *transfer;
    own.send_starts_ = starts_of(own.send_counts);
    own.receive_starts_ = starts_of(own.receive_counts);
    own.received.resize(own.received_pixels.memory ? 0 : sum_of_counts(own.receive_counts));
    // MPI takes two null buffers for the same one.
    if (own.kind == TRANSOM_COLLECTIVE_ALL_TO_ALL) {
        own.words.reserve(1);
        own.received.reserve(1);
    }
    const std::span<Word> sent = words_in(own.sent_pixels, own.words);
    own.call_ = {.kind = own.kind,
                 .channel = channel,
                 .words = sent.data(),
                 .count = std::ssize(sent),
                 .received = words_in(own.received_pixels, own.received).data(),
                 .send_counts = own.send_counts.data(),
                 .send_starts = own.send_starts_.data(),
                 .receive_counts = own.receive_counts.data(),
                 .receive_starts = own.receive_starts_.data()};
    check(communicator_.start(group_, &own.call_), transfer);
}

bool Group::test(const std::shared_ptr<Transfer>& transfer) {
    std::int32_t is_done = 0;
    check(communicator_.test(group_, &transfer->call_, &is_done), transfer);
    return is_done != 0;
}

WordList Group::all_max(WordList words) {
    const auto transfer = std::make_shared<Transfer>(TRANSOM_COLLECTIVE_ALL_MAX, std::move(words));
    start(steps, transfer);
    while (!test(transfer)) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return std::move(transfer->words);
}

void Group::share_error(const std::exception_ptr& own) {
    const std::optional<int> failed =
        rank_of_word(all_max({word_of_rank(rank_, own != nullptr)})[0]);
    if (!failed) {
        return;
    }
    std::string text(longest_shared_error, '\0');
    WordList words(text.size() / sizeof(Word), no_word);
    try {
        if (failed == rank_) {
            std::rethrow_exception(own);
        }
    } catch (const std::exception& error) {
        std::string_view(error.what()).copy(text.data(), text.size() - 1);
        std::memcpy(words.data(), text.data(), text.size());
    }
    words = all_max(std::move(words));
    if (own) {
        std::rethrow_exception(own);
    }
    std::memcpy(text.data(), words.data(), text.size());
    throw Error(fmt::format("rank {} has no viewer: {}", *failed, text.c_str()));
}

} // namespace transom::present
