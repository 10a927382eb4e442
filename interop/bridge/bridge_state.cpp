#include "interop/bridge/bridge_state.hpp"

#include "interop/bridge/frame_cursor.hpp"
#include "interop/bridge/submission_log.hpp"
#include "interop/bridge/transports/choose_transport.hpp"
#include "interop/vulkan/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

Pacing checked(Pacing pacing) {
    if (pacing != Pacing::latest && pacing != Pacing::lockstep) {
        throw Error(
            fmt::format("{} is no Pacing; use latest or lockstep", static_cast<int>(pacing)));
    }
    return pacing;
}

std::function<void()> outside_float_guard(std::function<void()> call) {
    if (!call) {
        return nullptr;
    }
    return [call = std::move(call)] {
        const base::FloatGuard::Lifted lifted;
        call();
    };
}

} // namespace

BridgeState::BridgeState(std::unique_ptr<compute::Device> device, std::unique_ptr<VulkanDevice> gpu,
                         const BridgeOptions& options, std::string why_off)
    : while_waiting_(outside_float_guard(options.while_waiting)), device_(std::move(device)),
      gpu_(std::move(gpu)), pacing_(checked(options.pacing)),
      owns_default_streams_(options.device.has_value()), slots_(pacing_),
      transport_(choose_transport(*this, options, std::move(why_off))),
      deletions_([this] { device_->adopt_thread(); },
                 [this](const Resource& resource) {
                     BridgeLock lock(*this);
                     wait_regardless(lock, [&] { return streams_.have_finished(lock, resource); });
                 }) {}

BridgeState::~BridgeState() {
    release();
}

std::size_t BridgeState::allocation_limit() const noexcept {
    // With no limit of Vulkan's, this only keeps sums of sizes from overflowing.
    return gpu_ ? gpu_->adapter().max_allocation : std::size_t{1} << 48U;
}

void BridgeState::attach(const BridgeLock&, AttachedConsumer& consumer, Reader& reader) {
    consumers_.reserve(consumers_.size() + 1);
    slots_.add_reader(reader);
    consumers_.push_back(&consumer);
}

void BridgeState::detach(const BridgeLock& lock, AttachedConsumer& consumer,
                         Reader& reader) noexcept {
    slots_.remove_reader(reader);
    slots_.trim();
    std::erase(consumers_, &consumer);
    notify(lock);
}

Stats BridgeState::stats() const noexcept {
    const BridgeLock lock(*this);
    Stats stats = {.frames_published = slots_.published(),
                   .bytes_copied = bytes_copied_,
                   .bytes_allocated = bytes_allocated(),
                   .last_frame_finished = slots_.finished(),
                   .values_fetched = readback_.finished()};
    draws_.report(stats);
    costs_.report(stats);
    stats.stream_wait_seconds += readback_.time_waited().count();
    return stats;
}

std::uint64_t BridgeState::last_published() const noexcept {
    const BridgeLock lock(*this);
    return slots_.published();
}

std::uint64_t BridgeState::current_frame() noexcept {
    const BridgeLock lock(*this);
    return slots_.published() + (open_frames(lock).has_one_on_this_thread() ? 1 : 0);
}

std::uint64_t BridgeState::bytes_allocated() const noexcept {
    return transport_->compute_bytes() + (gpu_ ? gpu_->bytes_allocated().load() : 0);
}

void BridgeState::update_costs(const std::function<void(CostAccounts&)>& update) noexcept {
    const BridgeLock lock(*this);
    update(costs_);
}

void BridgeState::notify(const BridgeLock& lock) noexcept {
    changed_.notify_all();
    for (AttachedConsumer* consumer : consumers_) {
        consumer->notify(lock);
    }
    transport_->notify(lock);
}

void BridgeState::update_finished(const BridgeLock& lock) noexcept {
    // After a failure a step can end without its work having been done.
    if (!errors_.has_failed()) {
        slots_.finish(streams_.last_finished_frame(lock, slots_.published()));
    }
    notify(lock);
}

void BridgeState::keep_waiting() const {
    if (while_waiting_) {
        while_waiting_();
    }
}

void BridgeState::await_submission(BridgeLock& lock, const ConsumerTimeline& timeline,
                                   std::uint64_t submission) {
    const auto has_ended = [&] {
        try {
            return timeline.for_host.wait(submission, callback_period);
        } catch (const VulkanError& error) {
            if (!is_fatal(error)) {
                throw;
            }
            fail(error);
            return true;
        }
    };
    lock.unlock();
    while (!has_ended() && !errors_.has_failed()) {
        keep_waiting();
    }
    lock.lock();
    errors_.check();
}

void BridgeState::await_published() {
    BridgeLock lock(*this);
    wait_interruptibly(lock, WaitAccount::none,
                       [&, frame = slots_.published()] { return slots_.finished() >= frame; });
}

void BridgeState::fail(const Error& error) noexcept {
    if (transport_->survives_vulkan() && dynamic_cast<const VulkanError*>(&error) != nullptr) {
        fail_consumers(error);
        return;
    }
    const BridgeLock lock(*this);
    errors_.fail(lock, error);
    notify(lock);
}

void BridgeState::fail_consumers(const Error& error) noexcept {
    const BridgeLock lock(*this);
    errors_.fail_consumers(lock, error);
    for (AttachedConsumer* consumer : consumers_) {
        consumer->deactivate(lock);
    }
    notify(lock);
}

void BridgeState::refuse_forked() const {
    if (is_inherited()) {
        throw Error("the bridge was made before fork(), and a child has none of its threads; use "
                    "it in the parent only, or make it after forking");
    }
}

BridgeState::CallGuard::CallGuard(BridgeState& bridge) : bridge_(bridge) {
    bridge_.refuse_forked();
    const BridgeLock lock(bridge_);
    bridge_.errors_.check();
    ++bridge_.calls_;
}

BridgeState::CallGuard::~CallGuard() {
    const BridgeLock lock(bridge_);
    // Only `close` waits for this, and it has set the fatal error first.
    if (--bridge_.calls_ == 0 && bridge_.errors_.has_failed()) {
        bridge_.notify_waiters(lock);
    }
}

void BridgeState::keep_for_all_streams(Resource& resource) {
    const BridgeLock lock(*this);
    streams_.note_use_by_all(lock, resource);
}

bool BridgeState::has_open_lease(const BridgeLock& lock) const noexcept {
    return std::ranges::any_of(consumers_, [&](const AttachedConsumer* consumer) {
        return consumer->cursor().has_lease(lock);
    });
}

const char* BridgeState::obstacle_to_closing(const BridgeLock& lock) const noexcept {
    if (open_frames_.has_one_on_this_thread()) {
        return "close() was called with a frame open; publish or drop the frame first";
    }
    if (gpu_ && gpu_->is_borrowed() && has_open_lease(lock)) {
        return "close() was called with a lease open; submit or drop the lease first";
    }
    return nullptr;
}

void BridgeState::close() {
    if (is_inherited()) {
        return;
    }
    BridgeLock lock(*this);
    if (const char* obstacle = obstacle_to_closing(lock)) {
        throw Error(obstacle);
    }
    close(lock);
}

void BridgeState::close_when_possible() noexcept {
    if (is_inherited()) {
        return;
    }
    BridgeLock lock(*this);
    close_asked_ = true;
    if (obstacle_to_closing(lock) == nullptr) {
        close(lock);
    }
}

/// The fatal error keeps new frames, calls and leases from starting. This waits for the old ones.
void BridgeState::close(BridgeLock& lock) noexcept {
    errors_.close(lock);
    notify(lock);
    wait_regardless(lock,
                    [&] { return open_frames_.empty() && calls_ == 0 && !has_open_lease(lock); });
    lock.unlock();
    release();
}

/// Waits for the work on the devices, and frees what it used. Consumers come before streams, since
/// under `lockstep` a stream can be waiting for a consumer's submission.
void BridgeState::release() noexcept {
    const base::FloatGuard floats;
    const std::scoped_lock one_at_a_time(closing_);
    BridgeLock lock(*this);
    std::vector<SubmissionLog> submitted;
    submitted.reserve(consumers_.size());
    for (AttachedConsumer* consumer : consumers_) {
        submitted.push_back(consumer->release(lock));
    }
    lock.unlock();
    transport_->stop();

    lock.lock();
    for (const SubmissionLog& log : submitted) {
        log.drain(lock, *this);
    }
    lock.unlock();
    submitted.clear();
    readback_.stop();

    lock.lock();
    wait_regardless(lock, [&] { return streams_.are_idle(lock); });
    slots_.clear();
    streams_.clear(lock);
    lock.unlock();
    deletions_.drain();
    transport_->free_probe();
}

} // namespace transom::interop
