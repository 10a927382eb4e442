// How a frame is held. Holding pins the slots of one frame's versions, so that producers pass over
// them under `latest`. Under `lockstep` they write in place, so no new frame begins while a
// HeldFrame exists.
//
// The constructor holds the frame that a consumer shows, if asked to, as its snapshot has it.
// Otherwise `await` holds the last published frame. That cannot be done while an open frame is
// writing over it, so `await` tries again whenever the bridge changes. It then waits for the
// streams to finish the frame.
//
// A pin does not stop a producer that is short of memory from seizing the slot. Each read therefore
// checks afterwards that its version is still intact.
#include "interop/api/held_frame.hpp"

#include "interop/api/access.hpp"

#include <algorithm>
#include <map>
#include <thread>

namespace transom::interop {
namespace {

/// Under `lockstep`, how long to wait for an open frame to end before holding the one before it.
constexpr std::chrono::seconds open_frame_patience{1};

HeldFrame::Array describe_held(const BridgeLock& lock, const ArrayState& array,
                               const Version& version) {
    HeldFrame::Array held = {array.name(), array.element(), array.layout(), version.shape,
                             version.count};
    held.bytes = array.live_bytes(lock, version);
    const auto* storage = static_cast<const Storage*>(version.slot.get());
    if (storage == nullptr) {
        return held;
    }
    held.image = storage->image.handle.get();
    if (storage->span) {
        held.strides = storage->span->strides;
        held.origin = storage->span->origin;
    } else if (array.is_texture() && held.image == VK_NULL_HANDLE) {
        held.strides = {static_cast<std::ptrdiff_t>(array.texture()->levels[0].pitch),
                        static_cast<std::ptrdiff_t>(array.element().size)};
    }
    return held;
}

} // namespace

struct HeldFrame::State {
    /// Holds the frame that `cursor` shows, or else the last. Does nothing if any array is lost.
    void try_to_hold(const BridgeLock& lock, const FrameCursor* cursor);
    void try_to_hold_last(const BridgeLock& lock, bool awaits_open_frame);
    /// Throws if a producer has seized the array's slot.
    void check_intact(const BridgeLock&, std::size_t array) const;

    const std::shared_ptr<BridgeState> bridge;
    std::optional<std::uint64_t> frame = std::nullopt;
    std::vector<Array> arrays = {};
    std::vector<Version> versions = {};
    /// Whether to free the slots that producers made to get past the hold. It is false for a frame
    /// that `hold_last` passes over, since the next hold needs the same ones.
    bool frees_spares = false;
    bool has_replaced_arrays = false;
    std::unique_ptr<compute::OwnStream> stream = nullptr;
    std::unique_ptr<compute::Event> copied = nullptr;
};

void HeldFrame::State::try_to_hold(const BridgeLock& lock, const FrameCursor* cursor) {
    const SlotTable& slots = bridge->slots(lock);
    const Snapshot* snapshot = cursor != nullptr ? cursor->shown(lock) : nullptr;
    const std::uint64_t number = snapshot != nullptr ? snapshot->frame : slots.published();
    const auto version_of = [&](const ArrayHistory& array) -> const Version& {
        return snapshot != nullptr ? slots.version(*snapshot, array) : array.last();
    };
    const auto is_watched = [&](const ArrayState& array) {
        return cursor != nullptr && cursor->watches(lock, array);
    };
    // A Python layer can have several generations of arrays under one name. Choose the generation
    // that the consumer watches, or else the newest that the frame has.
    std::map<std::string_view, std::pair<bool, std::uint64_t>> chosen;
    for (ArrayHistory* each : slots.arrays()) {
        const ArrayState& array = ArrayState::of(*each);
        const std::uint64_t generation = array.lifespan(lock).generation;
        if (generation > 0 && version_of(array).frame > 0) {
            chosen[array.name()] = std::max(chosen[array.name()], {is_watched(array), generation});
        }
    }
    bool is_replaced = false;
    std::vector<Array> described;
    std::vector<Version> found;
    for (ArrayHistory* each : slots.arrays()) {
        const ArrayState& array = ArrayState::of(*each);
        const auto [made_after, generation, replaced_after] = array.lifespan(lock);
        const auto choice = chosen.find(array.name());
        if (generation > 0 && choice == chosen.end() && is_watched(array)) {
            return;
        }
        const bool belongs = generation == 0
                                 ? made_after < number
                                 : choice != chosen.end() && choice->second.second == generation;
        is_replaced = is_replaced || (belongs && replaced_after < number);
        if (belongs && !version_of(array).intact()) {
            return;
        }
        if (belongs) {
            described.push_back(describe_held(lock, array, found.emplace_back(version_of(array))));
        }
    }
    for (const Version& version : found) {
        if (version.slot) {
            ++version.slot->pins;
        }
    }
    arrays = std::move(described);
    versions = std::move(found);
    frame = number;
    has_replaced_arrays = is_replaced;
}

void HeldFrame::State::try_to_hold_last(const BridgeLock& lock, bool awaits_open_frame) {
    const bool is_in_frame = bridge->open_frames(lock).has_one_on_this_thread();
    const bool is_between_frames = bridge->open_frames(lock).empty();
    if (bridge->pacing() == Pacing::latest || is_in_frame || is_between_frames ||
        !awaits_open_frame) {
        try_to_hold(lock, nullptr);
    }
    if (!frame && is_in_frame) {
        throw Error("this thread's open frame is overwriting the last one; publish it first");
    }
    if (!frame && is_between_frames) {
        throw Error("a frame that was dropped has overwritten the last one; publish another first");
    }
}

void HeldFrame::State::check_intact(const BridgeLock&, std::size_t array) const {
    if (bridge->pacing() == Pacing::latest && !versions[array].intact()) {
        throw Error("memory is short, and the simulation has taken back the frame's; pause it, and "
                    "save again");
    }
}

HeldFrame::HeldFrame(const Subscription& subscription, Which which)
    : state_(std::make_unique<State>(State{subscription.consumer_->bridge()})) {
    BridgeState& bridge = *state_->bridge;
    const BridgeLock lock(bridge);
    bridge.errors().check();
    const FrameCursor& cursor = subscription.consumer_->cursor();
    if (which == Which::shown && cursor.shown(lock) != nullptr) {
        state_->frees_spares = true;
        state_->try_to_hold(lock, &cursor);
    }
    bridge.open_frames(lock).add_hold();
}

HeldFrame::~HeldFrame() {
    BridgeState& bridge = *state_->bridge;
    const BridgeLock lock(bridge);
    for (const Version& version : state_->versions) {
        if (version.slot) {
            --version.slot->pins;
        }
    }
    bridge.open_frames(lock).remove_hold();
    if (state_->frees_spares) {
        bridge.slots(lock).trim();
    }
    bridge.notify(lock);
}

void HeldFrame::await(const KeepWaiting& keep_waiting) {
    using Clock = std::chrono::steady_clock;
    BridgeState& bridge = *state_->bridge;
    const Clock::time_point start = Clock::now();
    Clock::time_point due = start + BridgeState::callback_period;
    BridgeLock lock(bridge);
    while (true) {
        bridge.errors().check();
        if (!state_->frame) {
            state_->try_to_hold_last(lock, Clock::now() < start + open_frame_patience);
        }
        if (state_->frame && bridge.slots(lock).finished() >= *state_->frame) {
            return;
        }
        bridge.wait_for_change(lock, due);
        if (Clock::now() >= due) {
            lock.unlock();
            keep_waiting();
            lock.lock();
            due = Clock::now() + BridgeState::callback_period;
        }
    }
}

bool HeldFrame::ends_step(const KeepWaiting& keep_waiting) {
    BridgeState& bridge = *state_->bridge;
    for (int round = 1;; ++round) {
        BridgeLock lock(bridge);
        if (const std::optional<bool> ends =
                bridge.step_marks(lock).ends_step(number(), base::thread_serial())) {
            return *ends;
        }
        lock.unlock();
        // It polls, so that a frame need not wake anyone when it begins.
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (round % BridgeState::callback_period.count() == 0) {
            keep_waiting();
        }
    }
}

std::unique_ptr<HeldFrame> HeldFrame::hold_last(const Subscription& subscription,
                                                const KeepWaiting& keep_waiting) {
    const auto deadline = std::chrono::steady_clock::now() + whole_step_patience;
    while (true) {
        auto held = std::make_unique<HeldFrame>(subscription, Which::last);
        held->await(keep_waiting);
        if (held->ends_step(keep_waiting) || std::chrono::steady_clock::now() > deadline) {
            return held;
        }
        held.reset();
        // Under `lockstep` the next frame can begin only now.
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        keep_waiting();
    }
}

std::uint64_t HeldFrame::oldest_whole(const Subscription& subscription) {
    BridgeState& bridge = *subscription.consumer_->bridge();
    const BridgeLock lock(bridge);
    std::uint64_t oldest = bridge.slots(lock).finished();
    for (ArrayHistory* each : bridge.slots(lock).arrays()) {
        const ArrayState& array = ArrayState::of(*each);
        if (subscription.consumer_->cursor().watches(lock, array) && array.last().frame > 0) {
            oldest = std::max(oldest, array.lifespan(lock).made_after + 1);
        }
    }
    return oldest;
}

std::uint64_t HeldFrame::number() const noexcept {
    return state_->frame.value_or(0);
}

bool HeldFrame::has_replaced_arrays() const noexcept {
    return state_->has_replaced_arrays;
}

const std::vector<HeldFrame::Array>& HeldFrame::arrays() const noexcept {
    return state_->arrays;
}

VulkanDevice& HeldFrame::gpu() const noexcept {
    return *state_->bridge->gpu();
}

void HeldFrame::read(std::size_t array, std::size_t offset, std::span<std::byte> into) {
    State& state = *state_;
    BridgeState& bridge = *state.bridge;
    state.frees_spares = true;
    const std::shared_ptr<Storage> storage = storage_of(state.versions[array].slot);
    if (!storage) {
        std::ranges::fill(into, std::byte{});
        return;
    }
    const BridgeState::CallGuard call(bridge);
    bridge.device().adopt_thread();
    bridge.call_driver([&] {
        if (!state.copied) {
            state.stream = bridge.device().make_stream();
            state.copied = bridge.device().make_event();
        }
        bridge.device().enqueue_copy(state.stream->handle(), into.data(), storage->data + offset,
                                     into.size());
        state.copied->record(state.stream->handle());
        state.copied->synchronize();
    });
    const BridgeLock lock(bridge);
    state.check_intact(lock, array);
}

void HeldFrame::read_image(
    std::size_t array, const std::function<void(std::span<const VkSemaphoreSubmitInfo>)>& copy) {
    BridgeState& bridge = *state_->bridge;
    const BridgeState::CallGuard call(bridge);
    state_->frees_spares = true;
    std::vector<VkSemaphoreSubmitInfo> waits;
    BridgeLock lock(bridge);
    bridge.streams().append_waits(lock, false, waits);
    lock.unlock();
    bridge.call_driver([&] { copy(waits); });
    lock.lock();
    state_->check_intact(lock, array);
}

} // namespace transom::interop
