// A private X server for a test, and simulated user input to it. There is no window manager.
#pragma once

#include "support/pictures.hpp"

#include <memory>

namespace support {

class Desktop {
public:
    /// Starts Xvfb and points DISPLAY at it. 96 dots an inch is a content scale of 1.
    explicit Desktop(int dots_per_inch = 96, std::vector<std::string> server_flags = {});
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;
    ~Desktop();

    /// Why no server can be started on this machine, or empty if one can.
    static std::string obstacle();

    /// Stops the server's process, or lets it go on. Meanwhile every other call blocks.
    void freeze(bool frozen) const;
    /// Ends the server with that signal. No other call may follow.
    void end(int signal) const;

    // These concern the one window that is on the screen.
    [[nodiscard]] bool has_window() const;
    [[nodiscard]] std::string title() const;
    [[nodiscard]] transom::Picture screenshot() const;
    void resize(int width, int height) const;
    void minimise(bool minimised) const;
    void click_close() const;
    void drag(int right, int down, int from_x = 5, int from_y = 5) const;
    void click(int x, int y) const { drag(0, 0, x, y); }
    void scroll_up() const;
    /// Presses the left button and the key A, and keeps them down.
    void hold_button_and_key() const;
    /// Destroys the window from outside, as another X client can.
    void destroy_window() const;
    /// As `xkill` does: the server closes the connection that made the window.
    void kill_client() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace support
