#pragma once

#include "present/targets/attach/listener.hpp"
#include "present/targets/browser/site.hpp"
#include "present/targets/target_list.hpp"
#include "present/targets/window/window.hpp"
#include "present/viewer/shared_state.hpp"

#include <thread>

namespace transom::present {

class Group;
enum class RankCall;
class Ranks;
class RenderLoop;

/// The implementation of a Viewer, owned jointly by that handle, its recordings and the render
/// thread. It opens the targets, starts and stops the render loop, and has the calls that wait for
/// the loop. With viewing off there is no loop, nor on the other ranks than 0. Thread-safe.
class ViewerCore {
public:
    /// Makes a viewer and starts its render thread. Call `stop` before dropping the result, since
    /// that thread is an owner too.
    static std::shared_ptr<ViewerCore> start(const Bridge& bridge, const ViewerOptions& options);
    /// Starts a guest of `original` (attached.hpp). With a port it serves a page, and without one
    /// it has no target and only answers captures.
    static std::shared_ptr<ViewerCore> start_guest(const std::shared_ptr<ViewerCore>& original,
                                                   std::optional<int> port);
    void stop() noexcept;

    ViewerCore(const Bridge& bridge, const ViewerOptions& options);
    ViewerCore(std::shared_ptr<ViewerCore> original, const ViewerOptions& options);
    ViewerCore(const ViewerCore&) = delete;
    ViewerCore& operator=(const ViewerCore&) = delete;
    ~ViewerCore();

    [[nodiscard]] SharedState& shared() noexcept { return shared_; }

    /// Null unless it spans ranks and viewing is on. A guest has none.
    [[nodiscard]] Ranks* ranks() const noexcept { return ranks_.get(); }
    /// Does some work on a file. Among ranks that is collective, and if it fails on one, it throws
    /// on all, so that they stay in step. `what` is a verb, for the others' error.
    void fail_together(RankCall call, const char* what, const std::function<void()>& work);
    /// Among ranks, viewing is off on all if it is on any.
    [[nodiscard]] bool is_off() const noexcept { return !why_off_.empty(); }
    /// False on the other ranks than 0.
    [[nodiscard]] bool gets_pictures() const noexcept { return rank_.value_or(0) == 0; }
    [[nodiscard]] bool is_open() const noexcept;
    [[nodiscard]] bool is_headless() const noexcept;
    [[nodiscard]] const std::string& url() const noexcept;
    /// Only if it has a page.
    [[nodiscard]] const Site& site() const { return *site_; }
    /// Those who watch in a browser. The first call makes it, and throws if libjpeg-turbo is
    /// missing.
    Audience& audience();
    /// The process's viewers are numbered from 1. Guests have no number.
    [[nodiscard]] std::uint64_t number() const noexcept { return number_; }
    /// Closes the window and the page, as a user's click does. `transom attach` still works.
    void close() noexcept;
    /// Also stops listening for `transom attach`.
    void close_for_good() noexcept;
    /// Viewer::close, which is that on all ranks.
    void close_everywhere() noexcept;
    void wait();
    void poll(double seconds);

    /// With a size, the picture has no control panel. Among ranks that is collective, and only rank
    /// 0 need go on to `capture`.
    Capture request_capture(std::optional<VkExtent2D> size, bool is_transparent = false);
    /// It is empty unless the viewer `gets_pictures`.
    Picture capture(Capture request);
    Picture capture(Capture request, const std::function<void()>& keep_waiting);
    void save(const std::string& folder);
    /// With viewing off, logs that a screenshot or a recording (`what`) is not written to `path`.
    /// `file` is the first file that it would have made, which differs for a numbered series.
    void note_skipped(const char* what, const std::string& path, const std::string& file) const;
    /// A side of zero follows from the viewer's size. Throws for what cannot be drawn.
    [[nodiscard]] VkExtent2D capture_size(int width, int height) const;

private:
    static std::shared_ptr<ViewerCore> join_ranks(const Bridge& bridge,
                                                  const ViewerOptions& options);
    /// Collective. False if viewing is off.
    bool agree_on_viewing(Group& group);
    /// Opens the targets, and starts all threads.
    static void start_showing(const std::shared_ptr<ViewerCore>& core);
    void open_targets();
    void open_page(const Listening& listening);
    void open_window(TargetList& targets);
    void lose_window(const std::string& why);
    [[nodiscard]] bool has_window() const noexcept { return has_window_ && !has_lost_window_; }
    [[nodiscard]] bool is_headless_here() const noexcept {
        return !has_window() && (!site_ || shared_.options.headless == true);
    }
    static void start_loop(const std::shared_ptr<ViewerCore>& core);
    void run() noexcept;

    /// Null unless this is a guest, whose mirrored layers refer to the original viewer's.
    const std::shared_ptr<ViewerCore> original_;
    std::uint64_t number_ = 0;
    SharedState shared_;
    std::string why_off_;
    std::optional<int> rank_;
    std::unique_ptr<Ranks> ranks_;
    // Order matters for destruction: the window's and the page's events use `shared_`, and the
    // loop's targets use the window and the page.
    /// The window's event thread can call `close` while `window_` is being set or taken.
    std::mutex window_mutex_;
    std::atomic<bool> has_lost_window_ = false;
    std::unique_ptr<Window> window_;
    bool has_window_ = false;
    /// `window_mutex_` guards this pointer too.
    std::unique_ptr<Audience> audience_;
    /// The same, for the render loop.
    std::atomic<Audience*> shared_audience_ = nullptr;
    std::unique_ptr<Site> site_;
    std::mutex listener_mutex_;
    std::unique_ptr<attach::Listener> listener_;
    /// Used and destroyed by the render thread.
    std::unique_ptr<RenderLoop> loop_;
    std::thread thread_;
};

} // namespace transom::present
