// What each call of an open frame means. <transom/frame.hpp> describes them for the user.
//
// For each array that it uses, a frame has up to three slots:
//
//     source    the last published, which `previous` gives and `update` copies from
//     target    the one that it writes, claimed at the first `write`, `update` or `copy`
//     scratch   what `previous` gives if there is no source, or the source is also the target
//
// The target is the source itself under `lockstep`, and under `latest` if memory is short, unless
// the array has used `previous`. Consumers see nothing of a frame until `publish`, which makes each
// target its array's last version. `abandon` only gives the slots back.
//
// This class checks the calls, and decides what to claim, zero and copy. FrameResources does those
// things, and is the only part of a frame that takes the bridge's mutex.
#pragma once

#include "base/profiler.hpp"
#include "interop/producer/frame_resources.hpp"

#include <transom/texels.hpp>

#include <memory>
#include <optional>

namespace transom::interop {

class Producer;

/// One thread uses it at a time.
class Transaction {
public:
    using ArrayPtr = std::shared_ptr<ArrayState>;

    /// `Producer::begin_frame` calls the first, and `Producer::recycle` the second.
    void open(const BridgeLock& lock, std::shared_ptr<Producer> producer, StreamTracker& stream,
              FrameRequests& requests);
    void close(const BridgeLock& lock) noexcept { resources_.close(lock); }

    /// Starts the range that profilers show for the frame, which ends with it.
    void begin_profiler_range() noexcept { range_.begin("transom: frame"); }

    void* write(const ArrayPtr& array);
    Texels<char> write_level(const ArrayPtr& texture, unsigned level);
    const void* previous(const ArrayPtr& array);
    void* update(const ArrayPtr& array);
    void copy(const ArrayPtr& array, const void* source, std::size_t count);
    void copy_strided(const ArrayPtr& array, const void* first, const Strides& strides);
    [[nodiscard]] std::shared_ptr<const void> keep(const void* pointer) const;
    void set_count(const ArrayPtr& array, std::size_t count);
    void resize(const ArrayPtr& array, const Shape& shape);
    void set_camera(const Camera& camera) noexcept { camera_ = camera; }

    /// Throws if the frame cannot be published as it is, and leaves it open.
    void prepare();
    /// These end the frame, whether or not `publish` throws.
    std::uint64_t publish();
    void abandon() noexcept;

private:
    using Use = FrameResources::Use;

    /// Throws for a texture, which has no such `call`.
    ArrayAccess& access_array(const ArrayPtr& array, Use use, const char* call);
    void* write(ArrayAccess& access);
    void claim_target(ArrayAccess& access, bool in_place);
    /// Claims the target, and gives it the source's contents and zeros beyond them.
    void fill_from_source(ArrayAccess& access);
    FrameResources::Outcome end(bool publishes) noexcept;

    /// Keeps the bridge alive while the frame is open.
    std::shared_ptr<Producer> producer_;
    FrameResources resources_;
    std::optional<Camera> camera_;
    base::ProfilerRange range_;
};

} // namespace transom::interop
