#include "present/camera/clicks.hpp"

#include <glm/geometric.hpp>

#include <utility>

namespace transom::present {

void Clicks::move(glm::dvec2 cursor, double slack) noexcept {
    if (pressed_at_ && glm::distance(*pressed_at_, cursor) > slack) {
        pressed_at_.reset();
    }
}

void Clicks::release(const Mouse& mouse) {
    if (const std::optional<glm::dvec2> cursor = std::exchange(pressed_at_, std::nullopt)) {
        settle(std::nullopt, 0, true);
        waiting_ = {*cursor, mouse};
        waiting_->mouse.left = true;
    }
}

std::optional<Clicks::Jump> Clicks::settle(const std::optional<Hovered>& found, double slack,
                                           bool is_final) {
    if (!waiting_) {
        return std::nullopt;
    }
    const bool is_there = found && glm::distance(found->cursor, waiting_->cursor) <= slack;
    if (!is_there && !is_final) {
        return std::nullopt;
    }
    Mouse click = std::move(waiting_->mouse);
    waiting_.reset();
    const int panel = click.panel;
    if (is_there && found->place) {
        click.position = {found->place->x, found->place->y, found->place->z};
    }
    click.hovered = is_there ? found->picked : std::nullopt;
    queue(std::move(click));
    return is_there && found->camera ? std::optional(Jump{*found->camera, panel}) : std::nullopt;
}

void Clicks::queue(Mouse click) {
    // Most programs never ask.
    constexpr std::size_t most_clicks = 256;
    if (queue_.size() == most_clicks) {
        queue_.pop_front();
    }
    queue_.push_back(std::move(click));
}

std::optional<Mouse> Clicks::take() {
    if (queue_.empty()) {
        return std::nullopt;
    }
    Mouse oldest = std::move(queue_.front());
    queue_.pop_front();
    return oldest;
}

} // namespace transom::present
