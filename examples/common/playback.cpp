#include "examples/common/playback.hpp"

namespace example {

transom::ViewerOptions viewer_options(const Flags& flags, const std::string& title) {
    return {.title = title,
            .width = flags.width,
            .height = flags.height,
            .headless = flags.headless ? std::optional(true) : std::nullopt,
            .ui = flags.ui};
}

Playback::Playback(const Flags& flags, const transom::Viewer& viewer)
    : viewer_(viewer),
      frames_(viewer.is_headless() ? flags.frames.value_or(default_frames) : flags.frames) {}

bool Playback::next() {
    if (!viewer_.is_open() || begun_ == frames_) {
        return false;
    }
    if (frames_) {
        seconds_ = static_cast<float>(begun_++) / frames_per_second;
    } else {
        seconds_ = std::chrono::duration<float>(std::chrono::steady_clock::now() - start_).count();
    }
    return true;
}

void finish(const Flags& flags, const transom::Bridge& bridge, transom::Viewer& viewer) {
    // Drawing the last frame waits for its kernels, so a fault in them fails the run.
    if (flags.screenshot.empty()) {
        static_cast<void>(viewer.capture());
    } else {
        viewer.screenshot(flags.screenshot);
    }
    print_summary(bridge);
}

} // namespace example
