#include "present/layers/layer_fault.hpp"

#include "base/log.hpp"
#include "present/render/out_of_memory.hpp"

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::chrono::seconds between_retries{1};

} // namespace

void LayerFault::take_exception(const LayerSpec& spec) {
    try {
        throw;
    } catch (const interop::VulkanError& error) {
        if (error.result() == VK_ERROR_DEVICE_LOST || (is_out_of_memory(error) && blames_size_)) {
            throw;
        }
        error_ = error.what();
        retry_at_ = Clock::now() + between_retries;
    } catch (const std::bad_alloc&) {
        if (blames_size_) {
            throw;
        }
        error_ = "there is no host memory to draw it; free some, or show a smaller array";
        retry_at_ = Clock::now() + between_retries;
    } catch (const Error& error) {
        error_ = error.what();
    }
    if (!error_.starts_with(spec.kind)) {
        error_ = (spec.shaders ? spec.shaders->error(error_) : spec.error(error_)).what();
    }
}

void LayerFault::build(const LayerSpec& spec, const PipelineMissing& missing) {
    const Clock::time_point start = Clock::now();
    try {
        missing.build();
    } catch (...) {
        blames_size_ = false;
        take_exception(spec);
        build_error_ = error_;
        // A build that is slow to fail must not take most of the time.
        const Clock::time_point now = Clock::now();
        builds_again_at_ = now + std::max<Clock::duration>(between_retries, 20 * (now - start));
    }
}

bool LayerFault::fails_unbuilt() {
    if (!may_fail_unbuilt()) {
        return false;
    }
    error_ = build_error_;
    retry_at_ = builds_again_at_;
    return true;
}

void LayerFault::finish(const LayerInstance& layer, std::size_t output) {
    // The message may have a count in it that changes with every frame.
    const bool is_news = has_failed() && !is_failing_[0] && !is_failing_[1] && error_ != logged_;
    had_failed_ = is_failing_[output] = has_failed();
    if (!has_failed()) {
        retry_at_ = Clock::time_point::max();
    }
    layer.set_drawing_error(error_);
    if (is_news && !layer.is_mirror()) {
        logged_ = error_;
        base::log(LogLevel::warning, "leaving a layer out until it can be drawn. " + error_);
    }
}

bool LayerFault::take_retry() noexcept {
    if (retry_at_ == Clock::time_point::max() || Clock::now() < retry_at_) {
        return false;
    }
    retry_at_ = Clock::time_point::max();
    return true;
}

} // namespace transom::present
