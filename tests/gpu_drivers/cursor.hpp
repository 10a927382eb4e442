#pragma once

#include <string>

namespace test {

/// A visitor to a viewer's web page on this machine, whose cursor rests in the middle of the
/// picture. It makes a viewer with no window pick.
class Cursor {
public:
    /// Throws if the page does not let it in.
    explicit Cursor(const std::string& url);
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor();

    /// Moves it there again. The server drops a visitor that is silent for a minute.
    void move() const;
    /// At shares of the picture's width and height.
    void click(double x, double y) const;

private:
    int socket_;
};

} // namespace test
