#pragma once

#include "present/targets/browser/browser.hpp"
#include "present/targets/target_list.hpp"
#include "present/targets/window.hpp"
#include "present/viewer/shared.hpp"

#include <thread>

namespace transom::present {

class RenderLoop;

/// What a Viewer, its recordings and its render loop's thread own together. It opens the targets,
/// starts and stops the loop, and has the calls that wait for it. Thread-safe.
class ViewerCore {
public:
    /// Makes it and starts its thread. Call `stop` before letting go of it.
    static std::shared_ptr<ViewerCore> start(const Bridge& bridge, const ViewerOptions& options);
    void stop() noexcept;

    ViewerCore(const Bridge& bridge, const ViewerOptions& options);
    ViewerCore(const ViewerCore&) = delete;
    ViewerCore& operator=(const ViewerCore&) = delete;
    ~ViewerCore();

    [[nodiscard]] Shared& shared() noexcept { return shared_; }

    [[nodiscard]] bool is_headless() const noexcept {
        return !has_window_ && (!browser_ || shared_.options.headless == true);
    }
    [[nodiscard]] const std::string& url() const noexcept;
    void close() noexcept;
    void wait();
    void poll(double seconds);

    /// With a size, the picture has no panel. With a download it goes there, and the result is
    /// empty.
    Picture capture(std::optional<VkExtent2D> size, std::shared_ptr<Download> into = nullptr);
    /// A side of zero follows from the viewer's size. Throws for what cannot be drawn.
    [[nodiscard]] VkExtent2D shot_size(int width, int height) const;

private:
    void open_window(TargetList& targets);
    void run() noexcept;

    Shared shared_;
    // These come after what their events use, and before the loop, whose targets use them.
    /// Guards `window_` against its own events.
    std::mutex window_mutex_;
    std::unique_ptr<Window> window_;
    bool has_window_ = false;
    std::unique_ptr<Browser> browser_;
    /// The thread's own.
    std::unique_ptr<RenderLoop> loop_;
    std::thread thread_;
};

} // namespace transom::present
