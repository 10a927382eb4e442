// Applies the common flags, such as --frames and --record, to an example that has a Viewer.
#pragma once

#include "examples/common/program.hpp"
#include "examples/common/progress.hpp"

#include <transom/viewer.hpp>

#include <chrono>
#include <optional>
#include <string>

namespace example {

transom::ViewerOptions viewer_options(const Flags& flags, const std::string& title);

/// Decides how long an example runs, and what time each frame shows.
///
/// An open-ended run follows the wall clock, since under `latest` pacing its loop runs as fast as
/// it can. A recording, or a run of a fixed number of frames, advances a fixed time for each frame,
/// and so ends on the same picture on any machine.
class Playback {
public:
    Playback(const Flags& flags, transom::Viewer& viewer)
        : Playback(flags, viewer, !viewer.url().empty()) {}
    /// For a viewer that spans ranks, of which only the first knows of the page.
    Playback(const Flags& flags, transom::Viewer& viewer, bool has_page);

    /// Adds the frame that was just published to the recording, if there is one, and advances the
    /// time. Returns false after the last frame, or once the viewer has closed.
    bool next();

    /// Whether this frame must be published even if the viewer does not want one, because it is
    /// being recorded or is the last.
    [[nodiscard]] bool needs_frame() const { return recording_ || begun_ == frames_; }

    /// The current frame's time. The first is at zero.
    [[nodiscard]] float seconds() const { return seconds_; }
    /// The time since the frame before.
    [[nodiscard]] float step() const { return step_; }

private:
    const transom::Viewer& viewer_;
    std::optional<int> frames_;
    Progress progress_;
    long long begun_ = 0;
    std::optional<transom::Recording> recording_;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
    double elapsed_ = 0;
    float seconds_ = 0;
    float step_ = 0;
};

/// Draws the last frame, and saves it if the flags say so. Throws if an error closed the viewer.
void draw_last_frame(const Flags& flags, transom::Viewer& viewer);

/// The same, and then prints the summary.
void finish(const Flags& flags, const transom::Bridge& bridge, transom::Viewer& viewer);

} // namespace example
