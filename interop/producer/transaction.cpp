// What each call of a frame means.
#include "interop/transaction.hpp"

#include "interop/producer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace transom::interop {

// Whether a frame has to wait is a matter of timing, which must not decide when it allocates.
Transaction::Transaction() {
    events_.reserve(16);
    awaited_.reserve(16);
}

Transaction& Transaction::begin(const std::shared_ptr<Core>& core, Stream stream, bool trusted,
                                const FrameOptions& options) {
    const LaneUse use(*core, stream, trusted);
    Core::Lock lock(core->mutex);
    await_turn(*core, lock, use.lane(), options);
    if (core->spare_frames.empty()) {
        core->spare_frames.push_back(std::make_unique<Transaction>());
    }
    core->open_frames.push_back(core->spare_frames.back().get());
    Transaction& frame = *core->spare_frames.back().release();
    core->spare_frames.pop_back();
    frame.core_ = core;
    frame.lane_ = &use.lane();
    frame.stream_ = use.lane().key.stream;
    frame.thread_ = thread_serial();
    ++frame.lane_->users;
    return frame;
}

void Transaction::check_usable() const {
    if (spoiled_) {
        throw Error(fmt::format("this frame cannot go on after its earlier failure ({}); drop it "
                                "and begin another",
                                spoiled_->what()));
    }
    if (compute::is_per_thread(stream_) && lane_->key.thread != thread_serial()) {
        throw Error("the frame is on another thread's default stream; use it on the thread that "
                    "began it, or give it a stream of its own");
    }
}

Transaction::Touch& Transaction::touch(const ArrayPtr& array, Use use) {
    if (array->core != core_) {
        throw array->error("it belongs to another bridge; use it in that bridge's frames");
    }
    const std::scoped_lock lock(core_->mutex);
    core_->check_locked();
    check_usable();
    thread_ = thread_serial();
    auto found = array->open_frames == 0 ? touches_.end()
                                         : std::ranges::find(touches_, array, &Touch::array);
    const bool others = array->open_frames > (found != touches_.end() ? 1 : 0);
    if (others && (use == Use::change || array->writer != nullptr)) {
        throw array->error("another open frame uses it, and one of the two would change it; "
                           "publish or drop that frame first");
    }
    if (found == touches_.end()) {
        const Version& last = array->last();
        found =
            touches_.insert(found, {.array = array,
                                    .source = storage_of(last.slot),
                                    .source_bytes = array->bytes_of(last.shape.size()),
                                    .source_shape = last.shape,
                                    .source_is_strided = last.slot && storage_of(last.slot)->span,
                                    .shape = last.shape,
                                    .count = last.count});
        ++array->open_frames;
    }
    if (use == Use::change) {
        array->writer = this;
    }
    return *found;
}

Transaction::Touch& Transaction::touch_array(const ArrayPtr& array, Use use, const char* call) {
    if (array->is_texture) {
        throw array->error(fmt::format("{}() is for arrays; a texture has one size, and each frame "
                                       "that writes it fills it anew",
                                       call));
    }
    return touch(array, use);
}

void Transaction::refuse_strided(const Touch& touch, const char* call) {
    if (touch.source_is_strided) {
        throw touch.array->error(fmt::format("{} needs its elements in order, and it was last "
                                             "written by copy_strided(); write it anew",
                                             call));
    }
}

void Transaction::claim_target(Touch& touch, bool in_place) {
    touch.target_bytes =
        std::max(touch.array->bytes_of(touch.shape.size()), touch.span ? touch.span->bytes : 0);
    claim(touch, touch.target, touch.target_bytes,
          in_place && core_->pacing == Pacing::lockstep && touch.previous == nullptr);
    touch.changes = true;
}

void* Transaction::write(const ArrayPtr& array) {
    Touch& touched = touch(array, Use::change);
    touched.span.reset();
    return write(touched);
}

void* Transaction::write(Touch& touched) {
    if (!touched.target) {
        claim_target(touched, !touched.array->alternates);
        Storage& target = *touched.target;
        // What a kernel leaves unwritten must not show another program's memory.
        if (target.holds == Storage::Holds::garbage && target.data != nullptr) {
            zero(target, 0, target.capacity);
        }
        target.holds = Storage::Holds::data;
    }
    return touched.target->data;
}

Texels<char> Transaction::write_level(const ArrayPtr& texture, unsigned level) {
    if (!texture->is_texture) {
        throw texture->error("it has no levels; write it as an array");
    }
    const std::vector<TextureLayout::Level>& levels = texture->texture->levels;
    if (level >= levels.size()) {
        throw texture->error(fmt::format("it has no level {}; its levels run from 0 to {}", level,
                                         levels.size() - 1));
    }
    auto* data = static_cast<char*>(write(texture));
    Touch& touched = touch(texture, Use::change);
    touched.levels_written |= 1U << level;
    Texels<char> texels = {.width = static_cast<int>(levels[level].extent.width),
                           .height = static_cast<int>(levels[level].extent.height)};
    if (data == nullptr) {
        texels.surface = touched.target->surfaces->surface(level);
    } else {
        texels.data = data + levels[level].offset;
        texels.pitch = levels[level].pitch;
    }
    return texels;
}

const void* Transaction::previous(const ArrayPtr& array) {
    Touch& touched = touch_array(array, Use::read, "previous");
    refuse_strided(touched, "previous()");
    if (touched.previous != nullptr) {
        return touched.previous;
    }
    if (touched.copied) {
        throw array->error("previous() comes after copy() in one frame, which under lockstep has "
                           "overwritten it; call previous() first");
    }
    if (core_->pacing == Pacing::lockstep) {
        array->alternates = true;
    }
    if (touched.source && touched.source != touched.target) {
        order_read(touched);
        return touched.previous = touched.source->data;
    }
    claim(touched, touched.scratch, touched.source_bytes, false);
    Storage& scratch = *touched.scratch;
    if (touched.source) {
        // The frame is writing in place, as it was not known that the old contents were wanted.
        enqueue_copy(scratch, touched.source->data, touched.source_bytes);
    } else if (scratch.holds != Storage::Holds::zeros) {
        zero(scratch, 0, scratch.capacity);
        scratch.holds = Storage::Holds::zeros;
    }
    return touched.previous = scratch.data;
}

void* Transaction::update(const ArrayPtr& array) {
    Touch& touched = touch_array(array, Use::change, "update");
    refuse_strided(touched, "update()");
    if (touched.target && !touched.updates) {
        throw array->error("update() comes after write() or copy() in one frame; use the pointer "
                           "from write(), or call update() first");
    }
    if (!touched.target) {
        fill_from_source(touched);
    }
    return touched.target->data;
}

void Transaction::fill_from_source(Touch& touch) {
    claim_target(touch, true);
    touch.updates = true;
    Storage& target = *touch.target;
    const std::size_t kept = touch.source ? std::min(touch.source_bytes, touch.target_bytes) : 0;
    if (target.holds != Storage::Holds::zeros) {
        const bool fresh = target.holds == Storage::Holds::garbage;
        zero(target, kept, fresh ? target.capacity : touch.target_bytes);
    }
    target.holds = Storage::Holds::data;
    if (touch.source && touch.source != touch.target) {
        order_read(touch);
        enqueue_copy(target, touch.source->data, kept);
    }
}

void Transaction::copy(const ArrayPtr& array, const void* source, std::size_t count) {
    Touch& touched = touch_array(array, Use::change, "copy");
    if (count > touched.shape.size()) {
        throw array->error(fmt::format("copy() was given {} elements, and shape {} holds {}; "
                                       "resize() it first",
                                       count, to_string(touched.shape), touched.shape.size()));
    }
    if (source == nullptr && count > 0) {
        throw array->error(fmt::format("copy() was given a null pointer to {} elements", count));
    }
    write(array);
    enqueue_copy(*touched.target, source, array->bytes_of(count));
    touched.copied = true;
    touched.count = count;
}

void Transaction::copy_strided(const ArrayPtr& array, const void* first, const Strides& strides) {
    Touch& touched = touch_array(array, Use::change, "copy_strided");
    if (touched.target) {
        throw array->error("copy_strided() comes after another write in one frame; write it once");
    }
    if (first == nullptr) {
        throw array->error("copy_strided() was given a null pointer");
    }
    const std::optional<Span> span = span_of(*array, touched.shape, strides);
    if (!span) {
        copy(array, first, touched.shape.size());
        return;
    }
    touched.span = span;
    write(touched);
    enqueue_copy(*touched.target, static_cast<const std::byte*>(first) - span->origin, span->bytes);
    touched.copied = true;
    touched.count = touched.shape.size();
}

std::shared_ptr<const void> Transaction::keep(const void* pointer) const {
    for (const Touch& touched : touches_) {
        for (const auto* storage : {&touched.target, &touched.source, &touched.scratch}) {
            if (pointer != nullptr && *storage && (*storage)->data == pointer) {
                // The storage goes back to the bridge's reaper, so it must be let go of first.
                return {
                    std::make_shared<std::pair<std::shared_ptr<Core>, std::shared_ptr<Storage>>>(
                        core_, *storage),
                    pointer};
            }
        }
    }
    return nullptr;
}

void Transaction::set_count(const ArrayPtr& array, std::size_t count) {
    Touch& touched = touch_array(array, Use::change, "set_count");
    if (count > touched.shape.size()) {
        throw array->error(fmt::format("the count {} is more than the {} elements of shape {}; "
                                       "resize() it first",
                                       count, touched.shape.size(), to_string(touched.shape)));
    }
    touched.count = count;
    touched.changes = true;
}

void Transaction::resize(const ArrayPtr& array, const Shape& shape) {
    Touch& touched = touch_array(array, Use::change, "resize");
    if (touched.span && shape != touched.shape) {
        throw array->error("resize() comes after copy_strided() in one frame; call resize() first");
    }
    if (array->checked_bytes(shape) > touched.target_bytes && touched.target) {
        throw array->error(fmt::format("it cannot grow to {} after this frame has written it; call "
                                       "resize() first",
                                       to_string(shape)));
    }
    touched.shape = shape;
    touched.count = shape.size();
    touched.changes = true;
}

void Transaction::prepare() {
    if (core_->has_failed()) {
        return; // `publish` says so, and ends the frame, for which `close` may be waiting.
    }
    check_usable();
    refuse_capture(*core_, stream_);
    for (Touch& touched : touches_) {
        const ArrayState& array = *touched.array;
        if (array.is_texture && touched.target) {
            const auto missing = static_cast<std::size_t>(std::countr_one(touched.levels_written));
            if (missing < array.texture->levels.size()) {
                throw array.error(fmt::format("this frame has not written level {}; a frame that "
                                              "writes a texture must fill all {} levels",
                                              missing, array.texture->levels.size()));
            }
        }
        if (touched.source_is_strided && !touched.target && touched.shape != touched.source_shape) {
            refuse_strided(touched, "resize() without a write");
        }
        if (touched.source && !touched.target &&
            array.bytes_of(touched.shape.size()) > touched.source_bytes) {
            fill_from_source(touched);
        }
    }
}

std::uint64_t Transaction::publish() {
    std::optional<Error> failure;
    const std::uint64_t frame = end(true, failure);
    if (failure) {
        throw Error(failure->what());
    }
    return frame;
}

void Transaction::abandon() noexcept {
    std::optional<Error> ignored;
    end(false, ignored);
}

} // namespace transom::interop
