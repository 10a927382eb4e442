// Opening and ending a consumer's leases.
#include "interop/consumer.hpp"

#include <algorithm>

namespace transom::interop {

std::uint64_t Consumer::acquire(bool then_holds) {
    const Core::Visit visit(*core_);
    Core::Lock lock(core_->mutex);
    enter();
    collect(lock, {});
    if (leased_) {
        throw Error("a lease is open already; submit it or drop it before the next acquire");
    }
    const bool latest = core_->pacing == Pacing::latest;
    // Under `staged` the pending frame has been copied, and a newer one has not.
    if (latest && core_->transport != Transport::staged) {
        core_->ledger.trade_up(reader_);
    }
    if (can_advance()) {
        frame_ = next().frame;
        if (latest) {
            core_->ledger.promote(reader_);
            holds_ = then_holds;
        }
    }
    if (!embedded_) {
        seen_ = frame_;
    }
    leased_ = true;
    fill_reading();
    core_->notify();
    const std::uint64_t frame = frame_;
    lock.unlock();
    try {
        attach_copies();
        reading_.seal(core_->gpu->queue_family());
    } catch (...) {
        end_lease(false);
        throw;
    }
    return frame;
}

void Consumer::fill_reading() {
    const bool lockstep = core_->pacing == Pacing::lockstep;
    was_busy_ = reading_.overwritten = false;
    for_each_watched([&](const ArrayState& array) {
        const Version* found = version(array, current());
        if (found == nullptr && lockstep) {
            // It can never be drawn now, so no producer may wait for that.
            drawn_ = std::max(drawn_, frame_);
            reading_.overwritten = true;
        }
        if (is_unstaged(array, found)) {
            found = nullptr;
        }
        was_busy_ = was_busy_ || found == nullptr;
        Reading::Entry& entry = reading_.entries.emplace_back(
            Reading::Entry{.array = array.id, .leased = Reading::describe(array, found)});
        if (found != nullptr && found->slot) {
            entry.storage = storage_of(found->slot);
            entry.content = found->content;
            entry.leased.camera = entry.storage->camera;
            if (const std::optional<Span>& span = entry.storage->span) {
                entry.leased.strides = span->strides;
                entry.leased.origin = span->origin;
            }
            ++entry.storage->pins;
            entry.bytes = array.live_bytes(*found);
            entry.needs_copy = array.is_texture ? !entry.storage->image.handle
                                                : rereads_ && entry.storage->buffer.is_remote();
        }
        if (entry.needs_copy) {
            entry.copy = copies_[array.id];
        }
    });
    for (const auto& lane : core_->lanes) {
        if (const auto wait = lane->wait_info(frame_ > core_->ledger.finished())) {
            reading_.waits.push_back(*wait);
        }
    }
    const auto signal = [&](const Timeline& timeline) {
        reading_.signals.push_back({.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                    .semaphore = timeline.handle(),
                                    .value = submitted_ + 1,
                                    .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    };
    if (progress_->for_streams) {
        signal(*progress_->for_streams);
    }
    signal(progress_->timeline);
}

void Consumer::attach_copies() {
    for (Reading::Entry& entry : reading_.entries) {
        if (entry.needs_copy && !(entry.copy && entry.copy->suits(*entry.storage))) {
            entry.copy = core_->guard([&] { return make_device_copy(*core_, *entry.storage); });
            const std::scoped_lock lock(core_->mutex);
            if (const auto wanted = copies_.find(entry.array); wanted != copies_.end()) {
                wanted->second = entry.copy;
            }
        }
    }
}

vulkan::Leased Consumer::get(const ArrayState& array) const {
    if (array.core != core_) {
        throw array.error("it belongs to another bridge than this lease; acquire from its own");
    }
    if (const Reading::Entry* entry = reading_.find(array.id)) {
        return entry->leased;
    }
    const std::scoped_lock lock(core_->mutex);
    return Reading::describe(array, array.at(0));
}

void Consumer::end_lease(bool submitted) noexcept {
    const std::scoped_lock lock(core_->mutex);
    if (submitted) {
        Ledger::note_read(reader_, ++submitted_);
        seen_ = frame_;
        if (frame_ > drawn_) {
            drawn_ = frame_;
            core_->note_shown(frame_);
        }
    }
    for (const Reading::Entry& entry : reading_.entries) {
        if (!entry.storage) {
            continue;
        }
        --entry.storage->pins;
        if (submitted) {
            note_read(entry.storage);
            note_read(entry.copy);
            if (entry.is_stale() && reading_.recorded_copies) {
                entry.copy->content = entry.content;
                entry.copy->bytes = entry.bytes;
                core_->bytes_copied += entry.bytes;
            }
        }
    }
    reading_.clear();
    leased_ = false;
    core_->notify();
}

void Consumer::note_read(const std::shared_ptr<Resource>& resource) {
    if (resource) {
        reads_.push_back({resource, submitted_});
    }
}

bool Consumer::leases(const ArrayState& array) const noexcept {
    const Reading::Entry* entry = leased_ ? reading_.find(array.id) : nullptr;
    return entry != nullptr && entry->storage != nullptr;
}

std::uint64_t Consumer::last_read(const Storage& storage) const noexcept {
    const auto found = std::find_if(reads_.rbegin(), reads_.rend(), [&](const Read& read) {
        return read.resource.get() == &storage;
    });
    return found == reads_.rend() ? 0 : found->submission;
}

} // namespace transom::interop
