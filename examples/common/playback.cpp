#include "examples/common/playback.hpp"

#include <cstdlib>

namespace example {

transom::ViewerOptions viewer_options(const Flags& flags, const std::string& title) {
    const char* variable = std::getenv("TRANSOM_BUDGET");
    const bool is_chosen = flags.budget || (variable != nullptr && *variable != '\0');
    return {.title = title,
            .width = flags.width,
            .height = flags.height,
            .headless = flags.headless ? std::optional(true) : std::nullopt,
            .ui = flags.ui,
            .serve = flags.serve,
            .budget = is_chosen ? flags.budget : usual_budget};
}

Playback::Playback(const Flags& flags, transom::Viewer& viewer, bool has_page)
    : viewer_(viewer),
      frames_(viewer.is_headless() && !has_page ? flags.frames.value_or(flags.default_frames)
                                                : flags.frames),
      progress_(viewer.is_headless() ? frames_ : std::nullopt) {
    if (!flags.record.empty()) {
        recording_ = viewer.record(flags.record, {.fps = frames_per_second});
    }
}

bool Playback::next() {
    if (recording_ && begun_ > 0) {
        recording_->add_frame();
    }
    progress_.show(begun_);
    if (!viewer_.is_open() || begun_ == frames_) {
        progress_.clear();
        if (recording_) {
            recording_->finish();
        }
        return false;
    }
    const auto now = std::chrono::steady_clock::now();
    // Limit the step, so that time does not jump after the user has paused.
    const double passed =
        std::min(std::chrono::duration<double>(now - std::exchange(last_, now)).count(), 0.1);
    const double step = begun_++ == 0           ? 0
                        : frames_ || recording_ ? 1.0 / frames_per_second
                                                : passed;
    seconds_ = static_cast<float>(elapsed_ += step);
    step_ = static_cast<float>(step);
    return true;
}

void draw_last_frame(const Flags& flags, transom::Viewer& viewer) {
    // Drawing the last frame waits for its kernels, so a fault in them fails the run.
    if (flags.screenshot.empty()) {
        static_cast<void>(viewer.capture());
    } else {
        viewer.screenshot(flags.screenshot);
    }
}

void finish(const Flags& flags, const transom::Bridge& bridge, transom::Viewer& viewer) {
    draw_last_frame(flags, viewer);
    print_summary(bridge);
}

} // namespace example
