#include "present/viewer/capture_server.hpp"

#include "present/render/out_of_memory.hpp"
#include "present/ui/legends.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// How long a capture waits for a newer frame before it fails or settles for an old picture.
/// Where a frame was overwritten before it was drawn, the next is usually near.
constexpr std::chrono::seconds overwrite_patience{1};

/// The images of a larger capture are freed at once, unless a recording will need them again.
constexpr double most_pixels_kept = 4096 * 4096;

} // namespace

void CaptureServer::take_requests() {
    const std::vector<CaptureQueue::Request> known =
        std::exchange(requests_, shared_.captures.waiting());
    const bool has_new = std::ranges::any_of(
        requests_, [&](const auto& request) { return std::ranges::count(known, request) == 0; });
    const Renderer& renderer = compositor_.renderer();
    if (has_new && (view_usage_of(renderer.layers()).time || renderer.skipped_measuring())) {
        policy_.note(RedrawPolicy::Change::layers);
    }
}

bool CaptureServer::is_offscreen(const Capture& capture) const noexcept {
    return capture.size && (size_of(*capture.size) != size_of(compositor_.extent()) ||
                            input_.has_panel() || capture.is_transparent || capture.joint);
}

bool CaptureServer::is_lockstep() const noexcept {
    return shared_.subscription.pacing() == Pacing::lockstep;
}

// Under `latest` a producer that keeps publishing lets the viewer lease a frame sooner or later, so
// the wait starts again at each new frame.
bool CaptureServer::has_waited_enough(const Capture& capture) {
    const Time now = Time::clock::now();
    if (const std::uint64_t last = shared_.subscription.last_published();
        !is_lockstep() && std::exchange(published_, last) != last) {
        published_at_ = now;
    }
    return now > std::max(capture.asked, published_at_) + overwrite_patience;
}

std::optional<Error> CaptureServer::refuse_old(const Capture& capture, bool has_other_size) const {
    if (!is_lockstep()) {
        // A guest's first picture only checks that there is enough memory. Nobody sees it.
        if (capture.may_be_old && shared_.original != nullptr && !has_other_size) {
            return std::nullopt;
        }
        return Error("there is no picture of the last frame: a later one, which is still open or "
                     "was dropped, has written over an array that had no room for a second buffer; "
                     "publish a frame that writes that array, and free some memory");
    }
    if (!capture.may_be_old && compositor_.shown_frame() < capture.frame) {
        return Error("under lockstep the last frame is being overwritten; try again");
    }
    if (has_other_size) {
        return Error("under lockstep the last frame is being overwritten, so it cannot be drawn at "
                     "another size or without its background; publish the open frame first");
    }
    return std::nullopt;
}

// If the frame was overwritten, the shown picture may lack a later move of the camera. That is
// accepted under `lockstep` only.
bool CaptureServer::is_shown_current(const Capture& capture) const noexcept {
    return compositor_.shown_frame() >= capture.frame &&
           (is_lockstep() || !compositor_.overwritten());
}

bool CaptureServer::needs_frames() const {
    return std::ranges::any_of(requests_, [&](const CaptureQueue::Request& request) {
        return is_offscreen(*request) || policy_.is_stale() || compositor_.renderer().is_rough() ||
               !is_shown_current(*request);
    });
}

std::optional<Renderer::Output> CaptureServer::prepare_shown(const Capture& capture, bool is_late) {
    if (policy_.is_stale() || compositor_.renderer().is_rough()) {
        Renderer::Job job = compositor_.job_for(Renderer::shown, compositor_.extent());
        job.is_thorough = job.antialiases = true;
        job.picks = input_.wants_pick();
        const Compositor::Result result = compositor_.draw({job, capture.frame});
        if (result.has_drawn_layers) {
            has_changed_shown_ = true;
            input_.count_picture();
        } else if (result.outcome == Compositor::Result::Outcome::retry) {
            return std::nullopt;
        }
    }
    if (!is_shown_current(capture) && !(compositor_.overwritten() >= capture.frame && is_late)) {
        return std::nullopt;
    }
    has_changed_shown_ = input_.handle_events({}) || has_changed_shown_;
    return Renderer::shown;
}

std::optional<Renderer::Output> CaptureServer::prepare_offscreen(const Capture& capture,
                                                                 bool is_late) {
    using Outcome = Compositor::Result::Outcome;
    Renderer::Job job = compositor_.job_for(Renderer::offscreen, *capture.size);
    job.is_thorough = job.antialiases = true;
    job.is_transparent = capture.is_transparent;
    job.joint = capture.joint;
    const Outcome outcome = compositor_.draw({job, capture.frame}).outcome;
    if (outcome == Outcome::overwritten && is_late) {
        return Renderer::shown;
    }
    if (outcome != Outcome::drawn) {
        return std::nullopt;
    }
    return Renderer::offscreen;
}

// If this is the shown picture, the control panel comes back when its widgets are next laid out,
// which they are before each presentation.
void CaptureServer::show_legends_alone(Renderer::Output output) {
    Renderer& renderer = compositor_.renderer();
    RenderTarget& target = renderer.target(output);
    const PictureFacts& facts = renderer.facts(output);
    UiMesh widgets;
    if (shared_.options.ui && !facts.panels.empty()) {
        const Legends legends(renderer.layers(), facts, *shared_.controls, shared_.options);
        const glm::vec2 size = size_of(target.extent());
        widgets = ui_.update({size.x, size.y, facts.layout.scale}, {},
                             [&] { legends.show(facts.layout); }, {});
    }
    target.set_widgets(std::move(widgets));
}

std::optional<Capture::Answer> CaptureServer::answer(const Capture& capture) {
    const bool is_late = has_waited_enough(capture);
    const std::optional<Renderer::Output> output = is_offscreen(capture)
                                                       ? prepare_offscreen(capture, is_late)
                                                       : prepare_shown(capture, is_late);
    if (!output) {
        return std::nullopt;
    }
    const glm::dvec2 size = size_of(compositor_.renderer().target(*output).extent());
    const bool has_other_size =
        (capture.size && size_of(*capture.size) != size) || capture.is_transparent;
    if (*output == Renderer::shown &&
        (is_offscreen(capture) || has_other_size || !is_shown_current(capture))) {
        if (std::optional<Error> refusal = refuse_old(capture, has_other_size)) {
            return *refusal;
        }
    }
    if (is_offscreen(capture)) {
        show_legends_alone(*output);
    }
    if (!capture.into && !readback_) {
        readback_.emplace(shared_.subscription.gpu());
    }
    ImageReadback& readback = capture.into ? *capture.into : *readback_;
    if (!compositor_.copy(*output, std::bind_front(&ImageReadback::record, &readback))) {
        return std::nullopt;
    }
    if (capture.into) {
        return Picture{};
    }
    Picture picture = readback.picture(capture.is_transparent);
    if (*output == Renderer::offscreen && size.x * size.y > most_pixels_kept) {
        free_offscreen();
    }
    compositor_.renderer().target(Renderer::offscreen).trim();
    return picture;
}

void CaptureServer::free_offscreen() noexcept {
    readback_.reset();
    compositor_.renderer().release(Renderer::offscreen);
}

// If an offscreen picture runs out of memory, only that capture fails.
std::optional<Capture::Answer> CaptureServer::answer_offscreen(const Capture& capture) {
    try {
        return answer(capture);
    } catch (const std::exception& error) {
        if (!is_out_of_memory(error)) {
            throw;
        }
    }
    free_offscreen();
    return Error(fmt::format("there is no memory for a picture of {} x {}; ask for a smaller one",
                             capture.size->width, capture.size->height));
}

void CaptureServer::refuse_all(const Error& error) {
    free_offscreen();
    for (const CaptureQueue::Request& request : std::exchange(requests_, {})) {
        shared_.captures.answer(request, error);
    }
}

bool CaptureServer::serve() {
    for (const CaptureQueue::Request& request : requests_) {
        if (auto done = is_offscreen(*request) ? answer_offscreen(*request) : answer(*request)) {
            // Before the answer, so that when `capture` returns its cost is in the stats and
            // `wants_frame` is true.
            shared_.costs.add_capture();
            shared_.subscription.request_frames();
            shared_.captures.answer(request, std::move(*done));
            // Another step of the loop lets an unwatched viewer deactivate, and so release its
            // frame.
            shared_.subscription.wake();
        }
    }
    return std::exchange(has_changed_shown_, false);
}

} // namespace transom::present
