// Puts pictures into an X window without Vulkan, for XPresenter.
//
// Where the server is on this machine and has MIT-SHM, both map one memory file, and a request only
// says where in it the picture lies. Otherwise the pixels go down the socket, in bands of rows that
// fit a request. Neither waits for the server until `wait`, so the next picture can be drawn
// meanwhile.
//
// It has a connection of its own. GLFW's would not do: xcb closes a connection that cannot pass a
// file descriptor, and Xlib ends the process at an error.
#pragma once

#include "present/targets/window/x_connection.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace transom::present {

struct XWindow {
    std::string display;
    std::uint32_t id = 0;
};

/// One window, and any memory that this process and its server share. Any call can block for as
/// long as the server likes.
class XImageSender {
public:
    /// Throws unless the server keeps the window's pixels as blue, green, red and one byte of no
    /// meaning.
    explicit XImageSender(XWindow window);

    /// Whether a driver can hand this server its own images.
    [[nodiscard]] bool takes_gpu_images() const;

    /// Replaces the shared memory with at least so many bytes, which are whole pages. False, now
    /// and from then on, if the server is elsewhere or has no MIT-SHM.
    bool share(std::size_t bytes);
    [[nodiscard]] std::span<std::uint8_t> shared() const noexcept {
        return {static_cast<std::uint8_t*>(pixels_.get()),
                pixels_ ? pixels_.get_deleter().bytes : 0};
    }

    /// Each has the server copy rows with no padding to the window.
    void put_shared(std::size_t offset, std::uint32_t width, std::uint32_t height);
    void send(const std::uint8_t* pixels, std::uint32_t width, std::uint32_t height);
    /// Waits until the server has done so, and the shared memory can be written again.
    void wait();

private:
    struct Unmap {
        std::size_t bytes;
        void operator()(void* address) const noexcept;
    };

    void connect();
    [[nodiscard]] bool is_local() const noexcept;
    [[nodiscard]] bool has_extension(const std::string& name) const;
    [[nodiscard]] bool has_bgrx_pixels() const;
    bool attach(std::size_t bytes);
    void check(unsigned request, const char* action) const;

    XConnection connection_;
    XWindow window_;
    bool can_share_ = false;
    std::uint32_t context_ = 0;
    std::uint32_t segment_ = 0;
    std::unique_ptr<void, Unmap> pixels_{nullptr, {0}};
    /// The last request of a picture that has not been waited for.
    std::optional<unsigned> last_request_;
};

} // namespace transom::present
