// Answering requests for pictures.
#include "present/display.hpp"

#include <fmt/core.h>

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

bool Display::is_shot(const Capture& capture) const noexcept {
    return capture.size && (size_of(*capture.size) != size_of(extent_) || has_panel());
}

std::optional<Renderer::Target> Display::prepare(Capture& capture) {
    const bool is_late = Clock::now() > capture.asked + overwrite_patience;
    if (!is_shot(capture)) {
        if (dirty_) {
            draw();
        }
        if (drawn_ < capture.frame && !(overwritten_ >= capture.frame && is_late)) {
            return std::nullopt;
        }
        follow_input({});
        return Renderer::shown;
    }
    const Attempt attempt = draw_settled(job_for(Renderer::shot, *capture.size), capture.frame);
    if (attempt.outcome == Attempt::Outcome::overwritten && is_late) {
        return Renderer::shown;
    }
    if (attempt.outcome != Attempt::Outcome::drawn) {
        return std::nullopt;
    }
    UiMesh widgets;
    if (const Legends legends = make_legends(Renderer::shot); options_.ui && !legends.is_empty()) {
        const glm::vec2 size = size_of(*capture.size);
        widgets = uis_[Renderer::shot].update(
            {size.x, size.y, job_for(Renderer::shot, *capture.size).pixel_scale}, {},
            [&] { legends.show(); }, {});
    }
    renderer_->canvas(Renderer::shot).set_widgets(std::move(widgets));
    return Renderer::shot;
}

std::optional<Picture> Display::take(Capture& capture) {
    const std::optional<Renderer::Target> target = prepare(capture);
    if (!target) {
        return std::nullopt;
    }
    subscription_.check();
    // An old picture need not have the size that was asked for.
    if (capture.size && size_of(*capture.size) != size_of(renderer_->canvas(*target).extent())) {
        capture.refusal =
            "under lockstep the last frame is being overwritten, so it cannot be drawn at "
            "another size; publish the open frame first";
        return Picture{};
    }
    if (!capture.into && !download_) {
        download_.emplace(gpu());
    }
    {
        const Presenting presenting(*this);
        renderer_->download(*target, capture.into ? *capture.into : *download_);
    }
    if (capture.into) {
        return Picture{};
    }
    Picture picture = download_->wait_for_picture();
    if (*target == Renderer::shot &&
        static_cast<double>(picture.width) * picture.height > most_pixels_kept) {
        download_.reset();
        renderer_->release(Renderer::shot);
        // Layers shrink their own buffers when they draw a much smaller picture.
        dirty_ = true;
    }
    return picture;
}

// The viewer itself needs none of that memory, so it goes on.
std::optional<Picture> Display::take_shot(Capture& capture) {
    try {
        return take(capture);
    } catch (const std::exception& error) {
        if (!is_out_of_memory(error)) {
            throw;
        }
    }
    download_.reset();
    renderer_->release(Renderer::shot);
    // The painters count on commands that were recorded, and never submitted.
    const Layers layers = renderer_->layers();
    renderer_->set_layers({});
    renderer_->set_layers(layers);
    drawn_.reset();
    dirty_ = true;
    capture.refusal =
        fmt::format("there is no memory for a picture of {} x {}; ask for a smaller one",
                    capture.size->width, capture.size->height);
    return Picture{};
}

void Display::serve_captures() {
    Lock lock(mutex_);
    std::vector<std::shared_ptr<Capture>> waiting;
    std::ranges::copy_if(captures_, std::back_inserter(waiting),
                         [](const auto& capture) { return capture->noticed && !capture->done; });
    lock.unlock();
    for (const std::shared_ptr<Capture>& capture : waiting) {
        std::optional<Picture> picture = is_shot(*capture) ? take_shot(*capture) : take(*capture);
        if (!picture) {
            continue;
        }
        lock.lock();
        capture->picture = std::move(*picture);
        capture->done = true;
        // Going round again lets a closed viewer give up its frame.
        poked_ = true;
        changed_.notify_all();
        lock.unlock();
    }
}

} // namespace transom::present
