#include "present/ranks/shared_input.hpp"

#include "present/ranks/fields.hpp"

namespace transom::present {
namespace {

/// As on one rank.
constexpr std::size_t most_shared_clicks = 256;

} // namespace

struct InputNews {
    std::vector<WidgetEdit> edits;
    std::optional<Mouse> mouse;
    std::vector<Mouse> clicks;
    std::optional<Viewports::Keys> keys;
    /// Those of the panels that are in use, if any has changed, and how often rank 0's program had
    /// set a camera by then.
    std::vector<Viewports::View> views;
    std::uint64_t camera_calls = 0;
};

inline auto fields(Archived, InputNews& news) {
    auto& [edits, mouse, clicks, keys, views, camera_calls] = news;
    return std::tie(edits, mouse, clicks, keys, views, camera_calls);
}

SharedInput::SharedInput(Viewports& viewports, std::shared_ptr<Controls> controls)
    : viewports_(viewports), widgets_(std::move(controls)),
      cameras_(most_panels, {viewports.views()[0]}) {}

std::string SharedInput::gather_news() {
    InputNews news = {.edits = widgets_.take_edits()};
    Mouse now = viewports_.mouse();
    if (std::string bytes = to_bytes<true>(now); bytes != sent_mouse_) {
        sent_mouse_ = std::move(bytes);
        news.mouse = std::move(now);
    }
    while (std::optional<Mouse> click = viewports_.take_click()) {
        news.clicks.push_back(std::move(*click));
    }
    if (const Viewports::Keys keys = viewports_.take_keys(); keys != sent_keys_) {
        news.keys = keys;
        sent_keys_.down = keys.down;
    }
    std::unique_lock lock(mutex_);
    news.camera_calls = camera_calls_;
    lock.unlock();
    const bool was_set = std::exchange(sent_camera_calls_, news.camera_calls) != news.camera_calls;
    if (std::vector<Viewports::View> views = viewports_.views(); was_set || views != sent_views_) {
        news.views = sent_views_ = std::move(views);
    }
    const bool has_any = !news.edits.empty() || news.mouse || !news.clicks.empty() || news.keys ||
                         !news.views.empty();
    return has_any ? to_bytes(std::move(news)) : "";
}

void SharedInput::write_news(StepMessage& message, bool looks) {
    if (unsent_.empty() && looks) {
        unsent_ = gather_news();
    }
    const std::size_t bytes =
        unsent_.copy(reinterpret_cast<char*>(message.news.data()), sizeof message.news);
    unsent_.erase(0, bytes);
    message.news_bytes = static_cast<Word>(bytes);
    message.has_more_news = unsent_.empty() ? 0 : 1;
}

void SharedInput::read_news(const StepMessage& verdict) {
    arrived_.append(reinterpret_cast<const char*>(verdict.news.data()),
                    static_cast<std::size_t>(verdict.news_bytes));
    if (verdict.has_more_news == 0 && !arrived_.empty()) {
        apply(from_bytes<InputNews>(std::exchange(arrived_, {})));
    }
}

void SharedInput::apply(const InputNews& news) {
    for (const WidgetEdit& edit : news.edits) {
        widgets_.apply(edit);
    }
    const std::scoped_lock lock(mutex_);
    mouse_ = news.mouse.value_or(mouse_);
    clicks_.insert(clicks_.end(), news.clicks.begin(), news.clicks.end());
    while (clicks_.size() > most_shared_clicks) {
        clicks_.pop_front();
    }
    if (news.keys) {
        keys_.down = news.keys->down;
        std::ranges::transform(keys_.presses, news.keys->presses, keys_.presses.begin(),
                               std::plus());
    }
    // Older views would undo what the program has set since.
    for (std::size_t panel = 0; panel < news.views.size() && news.camera_calls >= camera_calls_;
         ++panel) {
        PanelCamera& camera = cameras_[panel];
        if (const Viewports::View& view = news.views[panel]; view != camera.view) {
            camera.view = view;
            ++camera.version;
            camera.controller.adopt(to_camera(view.matrices, view.size, Convention::opengl),
                                    view.size);
        }
    }
}

Camera SharedInput::camera(Convention convention, int panel) {
    check_convention(convention);
    const std::scoped_lock lock(mutex_);
    const PanelCamera& own = cameras_[checked_panel(panel)];
    Camera camera = to_camera(own.view.matrices, own.view.size, convention);
    camera.version = own.version;
    return camera;
}

void SharedInput::change_camera(int panel,
                                const std::function<void(CameraController&, glm::dvec2)>& change) {
    const std::scoped_lock lock(mutex_);
    PanelCamera& own = cameras_[checked_panel(panel)];
    ++camera_calls_;
    change(own.controller, own.view.size);
    const ViewMatrices now = own.controller.matrices(own.view.size);
    own.version += std::exchange(own.view.matrices, now) != now ? 1 : 0;
}

void SharedInput::set_camera(const CameraOptions& options) {
    change_camera(options.panel,
                  [&](CameraController& own, glm::dvec2 size) { own.set(options, size); });
}

void SharedInput::set_camera(const Camera& camera, int panel) {
    change_camera(panel, [&](CameraController& own, glm::dvec2 size) { own.adopt(camera, size); });
}

Mouse SharedInput::mouse() const {
    const std::scoped_lock lock(mutex_);
    return mouse_;
}

std::optional<Mouse> SharedInput::take_click() {
    const std::scoped_lock lock(mutex_);
    if (clicks_.empty()) {
        return std::nullopt;
    }
    Mouse click = std::move(clicks_.front());
    clicks_.pop_front();
    return click;
}

bool SharedInput::key_down(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return keys_.down[checked_key(name)] > 0;
}

bool SharedInput::take_key_press(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    unsigned& presses = keys_.presses[checked_key(name)];
    return presses > 0 && presses-- > 0;
}

} // namespace transom::present
