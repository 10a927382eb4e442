#include "present/ranks/picture_channel.hpp"

#include <utility>

namespace transom::present {
namespace {

/// Most broadcasts fit, and so need no second one.
constexpr std::size_t first_broadcast_words = 256;

std::size_t words_for(std::size_t bytes) noexcept {
    return 1 + (bytes + sizeof(Word) - 1) / sizeof(Word);
}

} // namespace

WordList words_of_bytes(std::string_view bytes) {
    WordList words(words_for(bytes.size()));
    words[0] = std::ssize(bytes);
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data() + 1));
    return words;
}

std::string take_bytes(std::span<const Word>& words) {
    std::string bytes(reinterpret_cast<const char*>(words.data() + 1),
                      static_cast<std::size_t>(words[0]));
    words = words.subspan(words_for(bytes.size()));
    return bytes;
}

PictureChannel::Pending PictureChannel::start(Transfer transfer) {
    auto pending = std::make_shared<Transfer>(std::move(transfer));
    const std::scoped_lock lock(mutex_);
    if (is_broken_) {
        throw Broken();
    }
    asked_.push_back(pending);
    undone_.push_back(pending.get());
    changed_.notify_all();
    return pending;
}

Transfer& PictureChannel::wait(const Pending& pending) {
    std::unique_lock lock(mutex_);
    while (!is_broken_ && std::ranges::count(undone_, pending.get()) > 0) {
        if (const std::function<void()> errand = std::exchange(errand_, nullptr)) {
            lock.unlock();
            errand();
            lock.lock();
        } else {
            changed_.wait(lock);
        }
    }
    if (is_broken_) {
        throw Broken();
    }
    return *pending;
}

WordList PictureChannel::run(transom_collective_kind kind, WordList words) {
    return std::move(wait(start({kind, std::move(words)})).words);
}

std::string PictureChannel::broadcast(const std::string& bytes) {
    WordList own = words_of_bytes(bytes);
    own.resize(std::max(own.size(), first_broadcast_words));
    WordList all =
        run(TRANSOM_COLLECTIVE_BROADCAST, {own.begin(), own.begin() + first_broadcast_words});
    if (const std::size_t count = words_for(static_cast<std::size_t>(all[0])); count > all.size()) {
        own.resize(count);
        all = run(TRANSOM_COLLECTIVE_BROADCAST, std::move(own));
    }
    std::span<const Word> rest = all;
    return take_bytes(rest);
}

Transfer PictureChannel::plan_gather(std::size_t own_count, std::span<const Word> counts) const {
    Transfer transfer(TRANSOM_COLLECTIVE_ALL_TO_ALL, {});
    transfer.send_counts.resize(static_cast<std::size_t>(size_));
    transfer.receive_counts.resize(static_cast<std::size_t>(size_));
    transfer.send_counts[0] = static_cast<std::int32_t>(own_count);
    if (rank_ == 0) {
        std::ranges::transform(counts, transfer.receive_counts.begin(),
                               [](Word count) { return static_cast<std::int32_t>(count); });
    }
    return transfer;
}

PictureChannel::Pending PictureChannel::start_gather(WordList words, std::span<const Word> counts) {
    Transfer transfer = plan_gather(words.size(), counts);
    transfer.words = std::move(words);
    return start(std::move(transfer));
}

bool PictureChannel::advance(Group& group) {
    std::unique_lock lock(mutex_);
    const std::vector<Pending> asked = std::exchange(asked_, {});
    lock.unlock();
    for (const Pending& transfer : asked) {
        started_.push_back(transfer);
        group.start(Group::pictures, transfer);
    }
    bool has_moved = !asked.empty();
    for (std::size_t at = 0; at < started_.size();) {
        if (!group.test(started_[at])) {
            ++at;
            continue;
        }
        lock.lock();
        std::erase(undone_, started_[at].get());
        started_.erase(started_.begin() + static_cast<std::ptrdiff_t>(at));
        changed_.notify_all();
        lock.unlock();
        has_moved = true;
    }
    return has_moved;
}

void PictureChannel::sleep(std::chrono::nanoseconds longest) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, longest,
                      [&] { return std::exchange(is_woken_, false) || !asked_.empty(); });
}

void PictureChannel::wake() {
    const std::scoped_lock lock(mutex_);
    is_woken_ = true;
    changed_.notify_all();
}

void PictureChannel::call_in_wait(std::function<void()> errand) {
    const std::scoped_lock lock(mutex_);
    errand_ = std::move(errand);
    changed_.notify_all();
}

void PictureChannel::break_off() {
    std::ranges::for_each(std::exchange(started_, {}), Group::abandon);
    const std::scoped_lock lock(mutex_);
    asked_.clear();
    is_broken_ = true;
    changed_.notify_all();
}

} // namespace transom::present
