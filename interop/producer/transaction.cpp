#include "interop/producer/transaction.hpp"

#include "base/wording.hpp"
#include "interop/producer/producer.hpp"
#include "interop/producer/stream_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace transom::interop {
namespace {

void refuse_strided(const ArrayAccess& access, const char* call) {
    if (access.source_is_strided) {
        throw access.array->error(fmt::format("{} needs its elements in order, and it was last "
                                              "written by copy_strided(); write it anew",
                                              call));
    }
}

void refuse_lost(const ArrayAccess& access, const char* call) {
    if (access.source_is_lost) {
        throw access.array->error(
            fmt::format("{} needs what was last published, and a frame that was dropped wrote over "
                        "that, as there was no room for a second buffer; write it anew",
                        call));
    }
}

} // namespace

void Transaction::open(const BridgeLock& lock, std::shared_ptr<Producer> producer,
                       StreamTracker& stream, FrameRequests& requests) {
    resources_.open(lock, *producer->bridge(), stream, requests);
    producer_ = std::move(producer);
}

ArrayAccess& Transaction::access_array(const ArrayPtr& array, Use use, const char* call) {
    if (array->is_texture()) {
        throw array->error(fmt::format("{}() is for arrays; a texture has one size, and each frame "
                                       "that writes it fills it anew",
                                       call));
    }
    return resources_.access(array, use);
}

void Transaction::claim_target(ArrayAccess& access, bool in_place) {
    access.target_bytes =
        std::max(access.array->bytes_of(access.shape.size()), access.span ? access.span->bytes : 0);
    resources_.claim(access, access.target, access.target_bytes,
                     in_place && access.previous == nullptr);
    access.changes = true;
}

void* Transaction::write(const ArrayPtr& array) {
    ArrayAccess& access = resources_.access(array, Use::change);
    access.span.reset();
    return write(access);
}

void* Transaction::write(ArrayAccess& access) {
    if (!access.target) {
        claim_target(access, !access.array->is_double_buffered());
        Storage& target = *access.target;
        // What a kernel leaves unwritten must not show another program's memory.
        if (target.holds == Storage::Holds::garbage && target.data != nullptr) {
            resources_.enqueue_zero(target, 0, target.capacity);
        }
        target.holds = Storage::Holds::data;
    }
    return access.target->data;
}

Texels<char> Transaction::write_level(const ArrayPtr& texture, unsigned level) {
    if (!texture->is_texture()) {
        throw texture->error("it has no levels; write it as an array");
    }
    const std::vector<TextureLayout::Level>& levels = texture->texture()->levels;
    if (level >= levels.size()) {
        throw texture->error(fmt::format("it has no level {}; its levels run from 0 to {}", level,
                                         levels.size() - 1));
    }
    auto* data = static_cast<char*>(write(texture));
    ArrayAccess& access = resources_.access(texture, Use::change);
    access.levels_written |= 1U << level;
    Texels<char> texels = {.width = static_cast<int>(levels[level].extent.width),
                           .height = static_cast<int>(levels[level].extent.height)};
    if (data == nullptr) {
        texels.surface = access.target->surfaces->surface(level);
    } else {
        texels.data = data + levels[level].offset;
        texels.pitch = levels[level].pitch;
    }
    return texels;
}

const void* Transaction::previous(const ArrayPtr& array) {
    ArrayAccess& access = access_array(array, Use::read, "previous");
    refuse_strided(access, "previous()");
    if (access.previous != nullptr) {
        return access.previous;
    }
    if (access.copied) {
        throw array->error("previous() comes after copy() in one frame, which under lockstep has "
                           "overwritten it; call previous() first");
    }
    refuse_lost(access, "previous()");
    const bool gives_source = access.source && access.source != access.target;
    if (!gives_source) {
        resources_.claim(access, access.scratch, access.source_bytes, false);
    }
    // Only now, since an array whose claim has failed must still be able to write in place.
    if (!array->is_double_buffered()) {
        array->set_double_buffered();
    }
    if (gives_source) {
        resources_.order_read(access);
        return access.previous = access.source->data;
    }
    Storage& scratch = *access.scratch;
    if (access.source) {
        // The frame is writing in place, as it was not known that the old contents were wanted.
        resources_.enqueue_copy(scratch, access.source->data, access.source_bytes);
    } else if (scratch.holds != Storage::Holds::zeros) {
        resources_.enqueue_zero(scratch, 0, scratch.capacity);
        scratch.holds = Storage::Holds::zeros;
    }
    return access.previous = scratch.data;
}

void* Transaction::update(const ArrayPtr& array) {
    ArrayAccess& access = access_array(array, Use::change, "update");
    refuse_strided(access, "update()");
    if (access.target && !access.updates) {
        throw array->error("update() comes after write() or copy() in one frame; use the pointer "
                           "from write(), or call update() first");
    }
    if (!access.target) {
        fill_from_source(access);
    }
    return access.target->data;
}

void Transaction::fill_from_source(ArrayAccess& access) {
    refuse_lost(access, "keeping its contents");
    claim_target(access, resources_.bridge().pacing() == Pacing::lockstep ||
                             !access.array->is_double_buffered());
    access.updates = true;
    Storage& target = *access.target;
    const std::size_t kept = access.source ? std::min(access.source_bytes, access.target_bytes) : 0;
    if (target.holds != Storage::Holds::zeros) {
        const bool fresh = target.holds == Storage::Holds::garbage;
        resources_.enqueue_zero(target, kept, fresh ? target.capacity : access.target_bytes);
    }
    target.holds = Storage::Holds::data;
    if (access.source && access.source != access.target) {
        resources_.order_read(access);
        resources_.enqueue_copy(target, access.source->data, kept);
    }
}

void Transaction::copy(const ArrayPtr& array, const void* source, std::size_t count) {
    ArrayAccess& access = access_array(array, Use::change, "copy");
    if (count > access.shape.size()) {
        throw array->error(fmt::format("copy() was given {} elements, and shape {} holds {}; "
                                       "resize() it first",
                                       count, to_string(access.shape), access.shape.size()));
    }
    if (source == nullptr && count > 0) {
        throw array->error(fmt::format("copy() was given a null pointer to {} elements", count));
    }
    write(array);
    resources_.enqueue_copy(*access.target, source, array->bytes_of(count));
    access.copied = true;
    access.count = count;
}

void Transaction::copy_strided(const ArrayPtr& array, const void* first, const Strides& strides) {
    ArrayAccess& access = access_array(array, Use::change, "copy_strided");
    if (access.target) {
        throw array->error("copy_strided() comes after another write in one frame; write it once");
    }
    if (first == nullptr) {
        throw array->error("copy_strided() was given a null pointer");
    }
    const std::optional<Span> span = span_of(*array, access.shape, strides);
    if (!span) {
        copy(array, first, access.shape.size());
        return;
    }
    access.span = span;
    write(access);
    resources_.enqueue_copy(*access.target, static_cast<const std::byte*>(first) - span->origin,
                            span->bytes);
    access.copied = true;
    access.count = access.shape.size();
}

std::shared_ptr<const void> Transaction::keep(const void* pointer) const {
    for (const ArrayAccess& access : resources_.accesses()) {
        for (const auto* storage : {&access.target, &access.source, &access.scratch}) {
            if (pointer != nullptr && *storage && (*storage)->data == pointer) {
                // A pair lets go of the storage first, which needs the bridge's deletion queue.
                return {base::make_owned<
                            std::pair<std::shared_ptr<BridgeState>, std::shared_ptr<Storage>>>(
                            producer_->bridge(), *storage),
                        pointer};
            }
        }
    }
    return nullptr;
}

void Transaction::set_count(const ArrayPtr& array, std::size_t count) {
    ArrayAccess& access = access_array(array, Use::change, "set_count");
    if (count > access.shape.size()) {
        throw array->error(fmt::format("the count {} is more than the {} elements of shape {}; "
                                       "resize() it first",
                                       count, access.shape.size(), base::worded(access.shape)));
    }
    access.count = count;
    access.changes = true;
}

void Transaction::resize(const ArrayPtr& array, const Shape& shape) {
    ArrayAccess& access = access_array(array, Use::change, "resize");
    if (access.span && shape != access.shape) {
        throw array->error("resize() comes after copy_strided() in one frame; call resize() first");
    }
    if (array->checked_bytes(shape) > access.target_bytes && access.target) {
        throw array->error(fmt::format("it cannot grow to {} after this frame has written it; call "
                                       "resize() first",
                                       base::worded(shape)));
    }
    access.shape = shape;
    access.count = shape.size();
    access.changes = true;
}

void Transaction::prepare() {
    BridgeState& bridge = resources_.bridge();
    bridge.refuse_forked();
    if (bridge.errors().has_failed()) {
        return; // `publish` says so, and ends the frame, for which `close` may be waiting.
    }
    resources_.check_usable();
    refuse_capture(bridge, resources_.stream());
    for (ArrayAccess& access : resources_.accesses()) {
        const ArrayState& array = *access.array;
        if (array.is_texture() && access.target) {
            const auto missing = static_cast<std::size_t>(std::countr_one(access.levels_written));
            if (missing < array.texture()->levels.size()) {
                throw array.error(fmt::format("this frame has not written level {}; a frame that "
                                              "writes a texture must fill all {} levels",
                                              missing, array.texture()->levels.size()));
            }
        }
        if (access.source_is_strided && !access.target && access.shape != access.source_shape) {
            refuse_strided(access, "resize() without a write");
        }
        if (access.source && !access.target &&
            array.bytes_of(access.shape.size()) > access.source_bytes) {
            fill_from_source(access);
        }
    }
}

std::uint64_t Transaction::publish() {
    const FrameResources::Outcome outcome = end(true);
    if (outcome.failure) {
        throw Error(outcome.failure->what());
    }
    return outcome.frame;
}

void Transaction::abandon() noexcept {
    if (!resources_.bridge().is_inherited()) {
        end(false);
    }
}

FrameResources::Outcome Transaction::end(bool publishes) noexcept {
    // The producer is about to own this object, so this object must no longer own the producer.
    // After `recycle` another thread may be using this object, and after the return it may be gone.
    const std::shared_ptr<Producer> producer = std::move(producer_);
    FrameResources::Outcome outcome = resources_.end(publishes, camera_);
    camera_.reset();
    range_.end();
    producer->recycle(*this);
    return outcome;
}

} // namespace transom::interop
