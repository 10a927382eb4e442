#include "support/thread_ranks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

namespace support {
namespace {

/// It only turns a hang into a failure.
constexpr std::chrono::seconds longest_run_of_ranks{120};
/// What a reduction leaves on the ranks that get no result.
constexpr std::int64_t spoiled_word = 0x5a5a5a5a5a5a5a5a;

} // namespace

ThreadRanks::ThreadRanks(int size) : members_(static_cast<std::size_t>(size)) {}

transom::Communicator ThreadRanks::comm(int rank) {
    return {.handle = reinterpret_cast<std::intptr_t>(&members_.begin()[rank]),
            .open = [](std::int64_t handle, transom_ending_callback ending, void* viewer,
                       void** group, std::int32_t* own, std::int32_t* size) -> const char* {
                // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is an integer
                auto* member = reinterpret_cast<Member*>(handle);
                member->job->open(*member, ending, viewer);
                *group = member;
                *own = member->rank;
                *size = member->job->size();
                return nullptr;
            },
            .start =
                [](void* group, transom_collective* call) {
                    auto* member = static_cast<Member*>(group);
                    return member->job->start(*member, *call);
                },
            .test =
                [](void* group, transom_collective* call, std::int32_t* is_done) {
                    auto* member = static_cast<Member*>(group);
                    return member->job->test(*member, *call, *is_done);
                },
            .close =
                [](void* group) {
                    auto* member = static_cast<Member*>(group);
                    member->job->close(*member);
                }};
}

// ---- For the test ----

void ThreadRanks::run(const std::function<void(int)>& program) {
    std::unique_lock lock(mutex_);
    for (int rank = 0; rank < size(); ++rank) {
        members_.begin()[rank] = {.job = this, .rank = rank};
    }
    int running = size();
    std::vector<std::jthread> threads;
    threads.reserve(members_.size());
    for (int rank = 0; rank < size(); ++rank) {
        threads.emplace_back([&, rank] {
            SCOPED_TRACE("rank " + std::to_string(rank));
            EXPECT_NO_THROW(program(rank));
            const std::scoped_lock ending(mutex_);
            --running;
            changed_.notify_all();
        });
    }
    if (!changed_.wait_for(lock, longest_run_of_ranks, [&] { return running == 0; })) {
        report_hang();
    }
    check_all_closed();
    settings_ = {};
}

void ThreadRanks::check_all_closed() const {
    for (const Member& member : members_) {
        EXPECT_FALSE(member.is_open) << "rank " << member.rank << " never closed";
        for (const Channel channel : {steps, pictures}) {
            if (!settings_.allows_abandoning[channel]) {
                EXPECT_EQ(member.started[channel].size(), members_[0].started[channel].size())
                    << "operations of rank " << member.rank << " and of rank 0 on channel "
                    << channel;
            }
        }
    }
}

void ThreadRanks::report_hang() const {
    for (const Member& member : members_) {
        std::fprintf(stderr,
                     "The ranks hang. Rank %d is %s. It has started %zu steps and %zu operations "
                     "of pictures, of which %zu and %zu are under way\n",
                     member.rank, member.is_open ? "open" : "closed", member.started[steps].size(),
                     member.started[pictures].size(), member.under_way[steps].size(),
                     member.under_way[pictures].size());
    }
    std::abort();
}

void ThreadRanks::meet() {
    std::unique_lock lock(mutex_);
    const std::size_t all = (arrivals_++ / members_.size() + 1) * members_.size();
    changed_.notify_all();
    changed_.wait(lock, [&] { return arrivals_ >= all; });
}

ThreadRanks::Traffic ThreadRanks::traffic(int rank, Channel channel) const {
    const std::scoped_lock lock(mutex_);
    Traffic sum;
    for (const Part& part : members_.begin()[rank].started[channel]) {
        ++sum.operations;
        sum.words += part.words.size();
    }
    return sum;
}

bool ThreadRanks::is_open(int rank) const {
    const std::scoped_lock lock(mutex_);
    return members_.begin()[rank].is_open;
}

void ThreadRanks::hold_pictures(std::size_t position) {
    const std::scoped_lock lock(mutex_);
    settings_.held_from = position;
}

void ThreadRanks::release() {
    hold_pictures(SIZE_MAX);
}

void ThreadRanks::fail(int rank, Callback callback, Channel channel, std::size_t position) {
    const std::scoped_lock lock(mutex_);
    settings_.failure = {rank, callback, channel, position};
}

void ThreadRanks::report_closed_ranks() {
    const std::scoped_lock lock(mutex_);
    settings_.reports_closed_ranks = true;
}

void ThreadRanks::allow_abandoning(Channel channel) {
    const std::scoped_lock lock(mutex_);
    settings_.allows_abandoning[channel] = true;
}

void ThreadRanks::finalize(int rank) {
    if (is_open(rank)) {
        const Member& member = members_.begin()[rank];
        member.ending(member.viewer);
    }
    EXPECT_FALSE(is_open(rank)) << "`ending` has not closed";
}

// ---- For the library ----

void ThreadRanks::check_caller(const Member& member) {
    EXPECT_TRUE(member.is_open) << "rank " << member.rank << " is called after it has closed";
    EXPECT_EQ(std::this_thread::get_id(), member.thread)
        << "rank " << member.rank << " is called on another thread than the one that opened it";
}

void ThreadRanks::open(Member& member, transom_ending_callback ending, void* viewer) {
    const std::scoped_lock lock(mutex_);
    EXPECT_EQ(member.thread, std::thread::id()) << "a run may open only once";
    member.thread = std::this_thread::get_id();
    member.is_open = true;
    member.ending = ending;
    member.viewer = viewer;
}

const char* ThreadRanks::start(Member& member, transom_collective& call) {
    const std::scoped_lock lock(mutex_);
    check_caller(member);
    const auto channel = static_cast<std::size_t>(call.channel);
    const std::size_t position = member.started.at(channel).size();
    if (settings_.failure == Failure{member.rank, Callback::start, channel, position}) {
        return "the wire is cut";
    }
    Part part = {call.kind, {call.words, call.words + call.count}};
    for (int peer = 0; call.kind == TRANSOM_COLLECTIVE_ALL_TO_ALL && peer < size(); ++peer) {
        const std::int64_t* first = call.words + call.send_starts[peer];
        part.sent.emplace_back(first, first + call.send_counts[peer]);
        part.receive_counts.push_back(call.receive_counts[peer]);
    }
    member.started[channel].push_back(std::move(part));
    member.under_way[channel][position] = &call;
    call.request = static_cast<std::int64_t>(position);
    return nullptr;
}

const char* ThreadRanks::test(Member& member, transom_collective& call, std::int32_t& is_done) {
    const std::scoped_lock lock(mutex_);
    check_caller(member);
    is_done = 0;
    const auto channel = static_cast<std::size_t>(call.channel);
    const auto position = static_cast<std::size_t>(call.request);
    const auto found = member.under_way.at(channel).find(position);
    if (found == member.under_way[channel].end() || found->second != &call) {
        ADD_FAILURE() << "an operation is tested that has moved, or is not under way";
        return "there is no such operation";
    }
    if (settings_.failure == Failure{member.rank, Callback::test, channel, position}) {
        return "the wire is cut";
    }
    for (const Member& peer : members_) {
        if (peer.started[channel].size() <= position) {
            const bool has_closed = !peer.is_open && peer.thread != std::thread::id();
            return has_closed && settings_.reports_closed_ranks ? "a rank has closed" : nullptr;
        }
    }
    if (channel == pictures && position >= settings_.held_from) {
        return nullptr;
    }
    if (!do_parts_match(channel, position)) {
        ADD_FAILURE() << "the ranks differ in operation " << position << " of channel " << channel;
        return "the ranks differ";
    }
    EXPECT_TRUE(std::ranges::equal(member.started[channel][position].words,
                                   std::span(call.words, static_cast<std::size_t>(call.count))))
        << "an operation's words have changed while it was under way";
    deliver(member, call);
    member.under_way[channel].erase(found);
    is_done = 1;
    return nullptr;
}

bool ThreadRanks::do_parts_match(std::size_t channel, std::size_t position) const {
    for (std::size_t from = 0; from < members_.size(); ++from) {
        for (std::size_t to = 0; to < members_.size(); ++to) {
            const Part& sender = members_[from].started[channel][position];
            const Part& receiver = members_[to].started[channel][position];
            if (sender.kind != receiver.kind ||
                (sender.kind == TRANSOM_COLLECTIVE_ALL_TO_ALL
                     ? std::ssize(sender.sent[to]) != receiver.receive_counts[from]
                     : sender.words.size() != receiver.words.size())) {
                return false;
            }
        }
    }
    return true;
}

void ThreadRanks::deliver(const Member& member, transom_collective& call) const {
    const auto part_of = [&](int rank) -> const Part& {
        return members_.begin()[rank].started.begin()[call.channel].begin()[call.request];
    };
    if (call.kind == TRANSOM_COLLECTIVE_ALL_TO_ALL) {
        for (int peer = 0; peer < size(); ++peer) {
            std::ranges::copy(part_of(peer).sent.begin()[member.rank],
                              call.received + call.receive_starts[peer]);
        }
        return;
    }
    const std::span words(call.words, static_cast<std::size_t>(call.count));
    if (member.rank != 0 &&
        (call.kind == TRANSOM_COLLECTIVE_MAX || call.kind == TRANSOM_COLLECTIVE_SUM)) {
        std::ranges::fill(words, spoiled_word);
        return;
    }
    const bool adds =
        call.kind == TRANSOM_COLLECTIVE_ALL_SUM || call.kind == TRANSOM_COLLECTIVE_SUM;
    std::ranges::copy(part_of(0).words, words.begin());
    for (int peer = 1; call.kind != TRANSOM_COLLECTIVE_BROADCAST && peer < size(); ++peer) {
        const Words& more = part_of(peer).words;
        for (std::size_t at = 0; at < words.size(); ++at) {
            words[at] = adds ? words[at] + more[at] : std::max(words[at], more[at]);
        }
    }
}

void ThreadRanks::close(Member& member) {
    const std::scoped_lock lock(mutex_);
    check_caller(member);
    member.is_open = false;
    for (const Channel channel : {steps, pictures}) {
        EXPECT_TRUE(member.under_way[channel].empty() || settings_.allows_abandoning[channel])
            << "rank " << member.rank << " closes with operations under way on channel " << channel;
    }
}

} // namespace support
