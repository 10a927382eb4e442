// A connection of our own to an X server, for MIT-SHM. GLFW's would not do: xcb closes a connection
// that cannot pass a file descriptor, and Xlib ends the process at an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

struct xcb_connection_t;

namespace transom::present {

struct XWindow {
    std::string display;
    std::uint32_t id = 0;
};

/// One window, and the pixels that this process and its server share. Any call can block for as
/// long as the server likes.
class XLink {
public:
    /// Throws unless the server is on this machine, has MIT-SHM, and keeps the window's pixels as
    /// blue, green, red and one byte of no meaning.
    explicit XLink(const XWindow& window);

    [[nodiscard]] bool has_extension(const std::string& name) const;

    /// Replaces the pixels with at least so many bytes, which are whole pages. Only this shows
    /// whether a descriptor gets through, as a proxy drops it.
    void allocate(std::size_t bytes);
    [[nodiscard]] void* pixels() const noexcept { return pixels_.get(); }
    [[nodiscard]] std::size_t bytes() const noexcept { return pixels_.get_deleter().bytes; }

    /// Has the server copy them to the window, as rows with no padding.
    void put(std::uint32_t width, std::uint32_t height);
    /// Waits until the server has done so, and they can be written again.
    void wait();

private:
    struct Disconnect {
        void operator()(xcb_connection_t* connection) const noexcept;
    };
    struct Unmap {
        std::size_t bytes;
        void operator()(void* address) const noexcept;
    };

    [[nodiscard]] bool has_our_format() const;
    void check(unsigned request, const char* action) const;

    std::unique_ptr<xcb_connection_t, Disconnect> connection_;
    std::uint32_t window_;
    std::uint32_t context_ = 0;
    std::uint32_t segment_ = 0;
    std::unique_ptr<void, Unmap> pixels_{nullptr, {0}};
    /// The request of a `put` that has not been waited for.
    std::optional<unsigned> putting_;
};

} // namespace transom::present
