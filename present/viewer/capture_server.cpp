#include "present/viewer/capture_server.hpp"

#include "present/ui/legends.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// How long a capture waits for a newer frame before it settles for an old picture. Where
/// `lockstep` has overwritten a frame that was never drawn, the next is usually near.
constexpr std::chrono::seconds overwrite_patience{1};

/// What a larger capture needed is not kept for the next, unless it is a recording's.
constexpr double most_pixels_kept = 4096 * 4096;

bool is_out_of_memory(const std::exception& error) noexcept {
    const auto* vulkan = dynamic_cast<const interop::VulkanError*>(&error);
    return vulkan != nullptr ? vulkan->result() == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                                   vulkan->result() == VK_ERROR_OUT_OF_HOST_MEMORY
                             : dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

} // namespace

void CaptureServer::take_requests() {
    const std::vector<CaptureQueue::Request> known =
        std::exchange(requests_, shared_.captures.waiting());
    const bool has_new = std::ranges::any_of(
        requests_, [&](const auto& request) { return std::ranges::count(known, request) == 0; });
    const Renderer& renderer = compositor_.renderer();
    if (has_new && (needs_of(renderer.layers()).time || renderer.owes_measuring())) {
        policy_.note(RedrawPolicy::Change::layers);
    }
}

bool CaptureServer::is_shot(const Capture& capture) const noexcept {
    return capture.size &&
           (size_of(*capture.size) != size_of(compositor_.extent()) || input_.has_panel());
}

bool CaptureServer::needs_frames() const {
    return std::ranges::any_of(requests_, [&](const CaptureQueue::Request& request) {
        return is_shot(*request) || policy_.is_stale() ||
               compositor_.shown_frame() < request->frame;
    });
}

std::optional<Renderer::Slot> CaptureServer::prepare_shown(const Capture& capture, bool is_late) {
    if (policy_.is_stale()) {
        Renderer::Job job = compositor_.job_for(Renderer::shown, compositor_.extent());
        job.is_thorough = true;
        job.picking = input_.wants_pick() ? Renderer::Picking::anew : Renderer::Picking::none;
        const Compositor::Attempt attempt = compositor_.draw({job, capture.frame});
        if (attempt.has_painted) {
            has_changed_shown_ = true;
            input_.count_picture();
        }
    }
    if (compositor_.shown_frame() < capture.frame &&
        !(compositor_.overwritten() >= capture.frame && is_late)) {
        return std::nullopt;
    }
    has_changed_shown_ = input_.follow({}) || has_changed_shown_;
    return Renderer::shown;
}

std::optional<Renderer::Slot> CaptureServer::prepare_shot(const Capture& capture, bool is_late) {
    using Outcome = Compositor::Attempt::Outcome;
    Renderer::Job job = compositor_.job_for(Renderer::shot, *capture.size);
    job.is_thorough = true;
    const Outcome outcome = compositor_.draw({job, capture.frame}).outcome;
    if (outcome == Outcome::overwritten && is_late) {
        return Renderer::shown;
    }
    if (outcome != Outcome::drawn) {
        return std::nullopt;
    }
    Renderer& renderer = compositor_.renderer();
    const Legends legends(renderer.layers(), renderer.reports(Renderer::shot),
                          shared_.stage.panels(), shared_.controls.curves());
    UiMesh widgets;
    if (shared_.options.ui && !legends.is_empty()) {
        const glm::vec2 size = size_of(*capture.size);
        widgets = ui_.update({size.x, size.y, job.pixel_scale}, {}, [&] { legends.show(); }, {});
    }
    renderer.canvas(Renderer::shot).set_widgets(std::move(widgets));
    return Renderer::shot;
}

std::optional<Capture::Answer> CaptureServer::answer(const Capture& capture) {
    const bool is_late = Time::clock::now() > capture.asked + overwrite_patience;
    const std::optional<Renderer::Slot> slot =
        is_shot(capture) ? prepare_shot(capture, is_late) : prepare_shown(capture, is_late);
    if (!slot) {
        return std::nullopt;
    }
    // An old picture need not have the size that was asked for.
    const glm::dvec2 size = size_of(compositor_.renderer().canvas(*slot).extent());
    if (capture.size && size_of(*capture.size) != size) {
        return Error("under lockstep the last frame is being overwritten, so it cannot be drawn at "
                     "another size; publish the open frame first");
    }
    if (!capture.into && !download_) {
        download_.emplace(shared_.subscription.gpu());
    }
    Download& download = capture.into ? *capture.into : *download_;
    if (!compositor_.copy(*slot, std::bind_front(&Download::record, &download))) {
        return std::nullopt;
    }
    if (capture.into) {
        return Picture{};
    }
    Picture picture = download.picture();
    if (*slot == Renderer::shot && size.x * size.y > most_pixels_kept) {
        free_shot();
    }
    return picture;
}

void CaptureServer::free_shot() noexcept {
    download_.reset();
    compositor_.renderer().release(Renderer::shot);
}

// The viewer itself needs none of that memory, so it goes on.
std::optional<Capture::Answer> CaptureServer::answer_shot(const Capture& capture) {
    try {
        return answer(capture);
    } catch (const std::exception& error) {
        if (!is_out_of_memory(error)) {
            throw;
        }
    }
    free_shot();
    return Error(fmt::format("there is no memory for a picture of {} x {}; ask for a smaller one",
                             capture.size->width, capture.size->height));
}

bool CaptureServer::serve() {
    for (const CaptureQueue::Request& request : requests_) {
        if (auto done = is_shot(*request) ? answer_shot(*request) : answer(*request)) {
            // The program finds the picture's cost in its stats, and its next frame wanted.
            shared_.costs.add_capture();
            shared_.subscription.request_frames();
            shared_.captures.answer(request, std::move(*done));
            // Going round again lets a viewer that nobody watches give up its frame.
            shared_.subscription.wake();
        }
    }
    return std::exchange(has_changed_shown_, false);
}

} // namespace transom::present
