#include "interop/core.hpp"

#include "interop/consumer.hpp"
#include "interop/fetcher.hpp"
#include "interop/stager.hpp"
#include "interop/transaction.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {
namespace {

bool is_lost_device(const Error& error) noexcept {
    const auto* vulkan = dynamic_cast<const VulkanError*>(&error);
    return vulkan != nullptr && vulkan->result() == VK_ERROR_DEVICE_LOST;
}

Pacing checked(Pacing pacing) {
    if (pacing != Pacing::latest && pacing != Pacing::lockstep) {
        throw Error(
            fmt::format("{} is no Pacing; use latest or lockstep", static_cast<int>(pacing)));
    }
    return pacing;
}

} // namespace

Core::Core(std::unique_ptr<compute::Device> compute_device, std::unique_ptr<Gpu> vulkan_device,
           const BridgeOptions& options)
    : while_waiting(options.while_waiting), owns_default_streams(options.device.has_value()),
      device(std::move(compute_device)), gpu(std::move(vulkan_device)),
      pacing(checked(options.pacing)), route(choose_route(*gpu, *device, options)),
      transport(route.transport), ledger(pacing),
      reaper([this] { device->adopt_thread(); },
             [this](const Resource& resource) {
                 Lock lock(mutex);
                 changed.wait(lock, [&] { return has_finished(resource); });
             }) {
    if (transport == Transport::staged) {
        stager_ = std::make_unique<Stager>(*this);
    }
}

Core::~Core() {
    release();
}

Core::Visit::Visit(Core& core) : core_(core) {
    const std::scoped_lock lock(core_.mutex);
    core_.check_locked();
    ++core_.visits_;
}

Core::Visit::~Visit() {
    const std::scoped_lock lock(core_.mutex);
    if (--core_.visits_ == 0 && core_.has_failed()) {
        core_.changed.notify_all();
    }
}

Fetcher& Core::fetcher() {
    const std::scoped_lock lock(making_fetcher_);
    if (!fetcher_) {
        fetcher_ = guard([&] { return std::make_unique<Fetcher>(*this); });
    }
    return *fetcher_;
}

void Core::check() {
    const std::scoped_lock lock(mutex);
    check_locked();
}

void Core::check_locked() const {
    if (error_) {
        throw Error(error_->what());
    }
}

bool Core::is_fatal(const Error& error) noexcept {
    return is_lost_device(error) || dynamic_cast<const compute::Fault*>(&error) != nullptr;
}

void Core::fail(const Error& error) noexcept {
    const std::scoped_lock lock(mutex);
    device_lost_ = device_lost_ || is_lost_device(error);
    if (!failed_.exchange(true)) {
        error_.emplace(error.what());
    }
    notify();
}

void Core::notify() noexcept {
    changed.notify_all();
    for (Consumer* consumer : consumers) {
        consumer->notify();
    }
    if (stager_) {
        stager_->notify();
    }
}

void Core::note_progress() noexcept {
    if (!error_) {
        std::uint64_t finished = ledger.published();
        for (const auto& lane : lanes) {
            if (const auto frame = lane->first_unfinished_frame()) {
                finished = std::min(finished, *frame - 1);
            }
        }
        ledger.finish(finished);
    }
    notify();
}

void Core::note_shown(std::uint64_t frame) noexcept {
    ++draws;
    stats.last_frame_shown = std::max(stats.last_frame_shown, frame);
    if (std::ranges::find(recently_shown_, frame) == recently_shown_.end()) {
        recently_shown_[stats.frames_shown++ % recently_shown_.size()] = frame;
    }
}

void Core::note_step() noexcept {
    ++steps;
    stalls.note_step(std::chrono::steady_clock::now(), copying);
}

void Core::note_copy(Seconds cost, Purpose purpose) noexcept {
    watching.add(std::chrono::steady_clock::now(), cost);
    copying += cost;
    budgeted_copying += purpose == Purpose::watching ? cost : Seconds{};
}

Stats Core::current_stats() const noexcept {
    Stats now = stats;
    now.bytes_copied = bytes_copied;
    now.bytes_allocated = bytes_allocated;
    now.last_frame_finished = ledger.finished();
    now.watching_seconds = watching.total().count();
    now.watching_share = watching.share(std::chrono::steady_clock::now());
    return now;
}

bool Core::has_finished(const Resource& resource) const noexcept {
    for (std::size_t lane = 0; lane < std::min(lanes.size(), resource.uses.size()); ++lane) {
        if (!lanes[lane]->has_finished(resource.uses[lane])) {
            return false;
        }
    }
    return true;
}

const char* Core::obstacle_to_closing() const noexcept {
    if (std::ranges::any_of(open_frames, &Transaction::is_on_this_thread)) {
        return "close() was called with a frame open; publish or drop the frame first";
    }
    if (gpu->is_borrowed() && std::ranges::any_of(consumers, &Consumer::has_lease)) {
        return "close() was called with a lease open; submit or drop the lease first";
    }
    return nullptr;
}

void Core::close() {
    Lock lock(mutex);
    if (const char* obstacle = obstacle_to_closing()) {
        throw Error(obstacle);
    }
    close(lock);
}

void Core::close_when_possible() noexcept {
    Lock lock(mutex);
    close_asked_ = true;
    if (obstacle_to_closing() == nullptr) {
        close(lock);
    }
}

void Core::close(Lock& lock) noexcept {
    if (!failed_.exchange(true)) {
        error_.emplace("the bridge has been closed; make a new one");
        closed_first_ = true;
    }
    notify();
    changed.wait(lock, [&] {
        return open_frames.empty() && visits_ == 0 &&
               std::ranges::none_of(consumers, &Consumer::has_lease);
    });
    lock.unlock();
    release();
}

/// Nothing new starts from here on, and what has started is waited for: displays first, since
/// streams can be waiting for them.
void Core::release() noexcept {
    const std::scoped_lock one_at_a_time(closing_);
    Lock lock(mutex);
    std::unique_ptr<Stager> stager = std::move(stager_);
    std::vector<Consumer::Remains> remains;
    remains.reserve(consumers.size());
    for (Consumer* consumer : consumers) {
        remains.push_back(consumer->resign());
    }
    lock.unlock();
    stager.reset();
    for (const Consumer::Remains& left : remains) {
        Consumer::settle(*this, left.progress, left.submitted);
    }
    remains.clear();
    fetcher_.reset();

    lock.lock();
    changed.wait(lock, [&] { return std::ranges::all_of(lanes, &Lane::is_idle); });
    ledger.clear();
    std::vector<std::unique_ptr<Lane>> idle = std::exchange(lanes, {});
    lock.unlock();
    idle.clear();
    reaper.drain();
    route.probe.reset();
}

} // namespace transom::interop
