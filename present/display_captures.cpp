// Answering requests for pictures.
#include "present/display.hpp"

#include <algorithm>

namespace transom::present {
namespace {

/// How long a capture waits for a newer frame before it settles for an old picture. Where
/// `lockstep` has overwritten a frame that was never drawn, the next is usually near.
constexpr std::chrono::seconds overwrite_patience{1};

} // namespace

std::optional<Renderer::Target> Display::prepare(Capture& capture) {
    const bool is_late = Clock::now() > capture.asked + overwrite_patience;
    const bool is_of_size = !capture.size || size_of(*capture.size) == size_of(extent_);
    if (is_of_size && !(capture.size && has_panel())) {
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
        capture.is_overwritten = !is_of_size;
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

void Display::serve_captures() {
    Lock lock(mutex_);
    std::vector<std::shared_ptr<Capture>> waiting;
    std::ranges::copy_if(captures_, std::back_inserter(waiting),
                         [](const auto& capture) { return capture->noticed && !capture->done; });
    lock.unlock();
    for (const std::shared_ptr<Capture>& capture : waiting) {
        const std::optional<Renderer::Target> target = prepare(*capture);
        if (!target) {
            continue;
        }
        subscription_.check();
        // A recording has one size, which an old picture need not have.
        capture->is_overwritten =
            capture->is_overwritten ||
            (capture->size &&
             size_of(*capture->size) != size_of(renderer_->canvas(*target).extent()));
        if (!capture->into && !download_) {
            download_.emplace(gpu());
        }
        {
            const Presenting presenting(*this);
            renderer_->download(*target, capture->into ? *capture->into : *download_);
        }
        Picture picture = capture->into ? Picture{} : download_->wait_for_picture();
        lock.lock();
        capture->picture = std::move(picture);
        capture->done = true;
        // Going round again lets a closed viewer give up its frame.
        poked_ = true;
        changed_.notify_all();
        lock.unlock();
    }
}

} // namespace transom::present
