#pragma once

#include "present/layers/layer_instance.hpp"

#include <array>
#include <chrono>

namespace transom::present {

/// Whether one layer could be drawn. A layer that fails is left out of that picture, and tried
/// again in the next, so that it never takes the viewer or the other layers with it.
class LayerFault {
public:
    using Clock = std::chrono::steady_clock;

    /// Starts a picture, in which the layer has another try. A shot is a picture of another size
    /// than the viewer's. If memory runs out in one, the size is the likely cause, so the error is
    /// thrown on to whoever asked for the shot, unless the layer was failing already.
    void begin(bool is_offscreen) noexcept {
        error_.clear();
        blames_size_ = is_offscreen && !had_failed_;
    }
    [[nodiscard]] bool has_failed() const noexcept { return !error_.empty(); }
    /// Whether it was left out of the last finished picture.
    [[nodiscard]] bool had_failed() const noexcept { return had_failed_; }
    [[nodiscard]] const std::string& error() const noexcept { return error_; }

    /// In a catch block: takes the exception as the layer's failure, or throws it on if it is a
    /// lost device or no error at all.
    void take_exception(const LayerSpec& spec);

    /// Leaves the layer out of this picture.
    void refuse(const Error& why) { error_ = why.what(); }

    /// Builds a pipeline that the layer lacks. A failure is the layer's.
    void build(const LayerSpec& spec, const PipelineMissing& missing);
    /// For a while after a build has failed, no other is tried. In that time this makes the layer
    /// fail with the same error, and returns true.
    bool fails_unbuilt();
    [[nodiscard]] bool may_fail_unbuilt() const noexcept { return Clock::now() < builds_again_at_; }

    /// Once the picture has finished: tells the layer, and logs a failure that is new.
    void finish(const LayerInstance& layer, std::size_t output);

    /// True once, when memory or a pipeline that could not be had is worth asking for again.
    bool take_retry() noexcept;

private:
    std::string error_;
    bool had_failed_ = false;
    bool blames_size_ = false;
    /// For each of the renderer's outputs, since a layer may fit one size of picture and not
    /// another.
    std::array<bool, 2> is_failing_ = {};
    std::string logged_;
    std::string build_error_;
    Clock::time_point builds_again_at_;
    Clock::time_point retry_at_ = Clock::time_point::max();
};

} // namespace transom::present
