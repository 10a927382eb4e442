// The members of ViewerCore that make a viewer of many ranks. Whatever fails on one rank is thrown
// on all, so that none is left waiting.
#include "base/fork_safety.hpp"
#include "base/log.hpp"
#include "present/viewer/ranks/ranks.hpp"
#include "present/viewer/viewer_core.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

/// Runs it on all ranks, and throws on all if it does on any.
void do_together(Group& group, const std::function<void()>& step) {
    std::exception_ptr error;
    try {
        step();
    } catch (const std::exception&) {
        error = std::current_exception();
    }
    group.share_error(error);
}

} // namespace

bool ViewerCore::agree_on_viewing(Group& group) {
    struct Viewing {
        Word off_rank = 0;
        Word is_on = 0;
        Agreement pacing = {};
    };
    const int rank = group.rank();
    WordList words;
    append_words(words, Viewing{word_of_rank(rank, is_off()),
                                !is_off(),
                                {static_cast<std::uint64_t>(shared_.subscription.pacing()), rank}});
    words = group.all_max(std::move(words));
    std::span<const Word> greatest = words;
    const auto all = take_words<Viewing>(greatest);
    if (const std::optional<int> odd = all.pacing.odd_rank()) {
        throw Error(
            fmt::format("the bridge of rank {} has another pacing than that of rank 0; give "
                        "all the same",
                        *odd));
    }
    const std::optional<int> off = rank_of_word(all.off_rank);
    if (off && !is_off()) {
        why_off_ = fmt::format("it is off on rank {}", *off);
    }
    if (off && all.is_on != 0 && rank == 0) {
        base::log(LogLevel::warning,
                  fmt::format("viewing is off on all ranks, as it is on rank {}", *off));
    }
    return !off;
}

std::shared_ptr<ViewerCore> ViewerCore::join_ranks(const Bridge& bridge,
                                                   const ViewerOptions& options) {
    const auto group = std::make_shared<Group>(options.comm.value_or(Communicator{}));
    std::shared_ptr<ViewerCore> core;
    do_together(*group, [&] { core = base::make_owned<ViewerCore>(bridge, options); });
    core->rank_ = group->rank();
    SharedState& shared = core->shared_;
    shared.lifetime.set_active(false, false);
    if (!core->agree_on_viewing(*group)) {
        return core;
    }
    Ranks::Owner owner = {
        .close = [viewer = core.get()] { viewer->close_for_good(); },
        .keep_showing =
            [viewer = core.get()] {
                if (viewer->shared_.options.manual_events) {
                    viewer->poll(0);
                }
                return viewer->has_window() || viewer->site_;
            },
        .is_headless = [viewer = core.get()] { return viewer->is_headless_here(); }};
    try {
        do_together(*group, [&] {
            core->ranks_ = std::make_unique<Ranks>(shared, group, std::move(owner));
            core->ranks_->hook_in(core);
            if (core->gets_pictures()) {
                shared.seat = std::make_shared<Seat>(shared);
                core->ranks_->seats().add(shared.seat);
                start_showing(core);
            }
        });
    } catch (...) {
        if (core->ranks_) {
            core->ranks_->give_up();
        }
        core->stop();
        throw;
    }
    try {
        core->ranks_->start(core);
    } catch (...) {
        core->stop();
        throw;
    }
    return core;
}

} // namespace transom::present
