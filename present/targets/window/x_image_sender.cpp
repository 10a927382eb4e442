#include "present/targets/window/x_image_sender.hpp"

#include "base/file_descriptor.hpp"
#include "base/library.hpp"
#include "base/output_file.hpp"
#include "base/round_up.hpp"

#include <fmt/format.h>

#include <sys/mman.h>
#include <unistd.h>
#include <xcb/shm.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

namespace transom::present {
namespace {

#define TRANSOM_XCB_FUNCTIONS(X)                                                                   \
    X(xcb_connection_has_error)                                                                    \
    X(xcb_flush)                                                                                   \
    X(xcb_generate_id)                                                                             \
    X(xcb_request_check)                                                                           \
    X(xcb_get_setup)                                                                               \
    X(xcb_setup_pixmap_formats)                                                                    \
    X(xcb_setup_roots_iterator)                                                                    \
    X(xcb_screen_next)                                                                             \
    X(xcb_screen_allowed_depths_iterator)                                                          \
    X(xcb_depth_next)                                                                              \
    X(xcb_depth_visuals)                                                                           \
    X(xcb_query_extension)                                                                         \
    X(xcb_query_extension_reply)                                                                   \
    X(xcb_get_window_attributes)                                                                   \
    X(xcb_get_window_attributes_reply)                                                             \
    X(xcb_create_gc_checked)                                                                       \
    X(xcb_get_maximum_request_length)                                                              \
    X(xcb_put_image_checked)                                                                       \
    X(xcb_discard_reply)                                                                           \
    X(xcb_shm_attach_fd_checked)                                                                   \
    X(xcb_shm_detach_checked)                                                                      \
    X(xcb_shm_put_image_checked)

struct Xcb {
    TRANSOM_XCB_FUNCTIONS(TRANSOM_DECLARE_FUNCTION)
};

const Xcb& xcb() {
    static const Xcb all = [] {
        // libxcb's functions are found through it too, as it depends on libxcb.
        const auto library = base::Library::load("libxcb-shm.so.0", "libxcb-shm0");
        Xcb loaded;
        TRANSOM_XCB_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
        return loaded;
    }();
    return all;
}

constexpr std::uint8_t color_bits = 24;

template <class Reply>
std::unique_ptr<Reply, void (*)(void*)> own_reply(Reply* reply) {
    return {reply, std::free};
}

bool is_bgrx(const xcb_depth_t& depth, xcb_visualid_t id) {
    const std::span visuals(xcb().xcb_depth_visuals(&depth), depth.visuals_len);
    return depth.depth == color_bits &&
           std::ranges::any_of(visuals, [&](const xcb_visualtype_t& visual) {
               return visual.visual_id == id && visual._class == XCB_VISUAL_CLASS_TRUE_COLOR &&
                      visual.red_mask == 0xff0000 && visual.green_mask == 0xff00 &&
                      visual.blue_mask == 0xff;
           });
}

} // namespace

void XImageSender::Unmap::operator()(void* address) const noexcept {
    munmap(address, bytes);
}

XImageSender::XImageSender(XWindow window) : window_(std::move(window)) {
    connect();
    can_share_ = is_local() && has_extension("MIT-SHM");
}

void XImageSender::connect() {
    connection_ = connect_to_x_server(window_.display);
    if (!connection_) {
        throw Error("the X server takes no more connections; check DISPLAY");
    }
    context_ = xcb().xcb_generate_id(connection_.get());
    check(xcb().xcb_create_gc_checked(connection_.get(), context_, window_.id, 0, nullptr).sequence,
          "draw to the window");
    if (!has_bgrx_pixels()) {
        throw Error("the X server's pixels are not 24-bit BGR; set the display's depth to 24");
    }
}

bool XImageSender::is_local() const noexcept {
    return window_.display.starts_with(':') || window_.display.starts_with("unix:");
}

// Through ssh a server still lists DRI3, which cannot work there. NVIDIA's driver uses NV-GLX.
bool XImageSender::takes_gpu_images() const {
    return is_local() && (has_extension("DRI3") || has_extension("NV-GLX"));
}

bool XImageSender::has_extension(const std::string& name) const {
    const xcb_query_extension_cookie_t asked = xcb().xcb_query_extension(
        connection_.get(), static_cast<std::uint16_t>(name.size()), name.data());
    const auto reply =
        own_reply(xcb().xcb_query_extension_reply(connection_.get(), asked, nullptr));
    return reply && reply->present != 0;
}

bool XImageSender::has_bgrx_pixels() const {
    const Xcb& api = xcb();
    const auto window = own_reply(api.xcb_get_window_attributes_reply(
        connection_.get(), api.xcb_get_window_attributes(connection_.get(), window_.id), nullptr));
    const xcb_setup_t* setup = api.xcb_get_setup(connection_.get());
    if (!window || setup == nullptr || setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST ||
        std::ranges::none_of(
            std::span(api.xcb_setup_pixmap_formats(setup), setup->pixmap_formats_len),
            [](const xcb_format_t& format) {
                return format.depth == color_bits && format.bits_per_pixel == 32;
            })) {
        return false;
    }
    for (auto screen = api.xcb_setup_roots_iterator(setup); screen.rem > 0;
         api.xcb_screen_next(&screen)) {
        for (auto depth = api.xcb_screen_allowed_depths_iterator(screen.data); depth.rem > 0;
             api.xcb_depth_next(&depth)) {
            if (is_bgrx(*depth.data, window->visual)) {
                return true;
            }
        }
    }
    return false;
}

void XImageSender::check(unsigned request, const char* action) const {
    const auto error = own_reply(xcb().xcb_request_check(connection_.get(), {request}));
    if (xcb().xcb_connection_has_error(connection_.get()) != 0 ||
        (error && error->error_code == XCB_DRAWABLE)) {
        throw Error(fmt::format("cannot {}, as the window or its X server has gone", action));
    }
    if (error) {
        throw Error(fmt::format("cannot {} (X error {}); try TRANSOM_SWAPCHAIN=1", action,
                                error->error_code));
    }
}

bool XImageSender::share(std::size_t bytes) {
    wait();
    if (pixels_) {
        pixels_.reset();
        check(xcb().xcb_shm_detach_checked(connection_.get(), segment_).sequence, "free memory");
    }
    // Only trying shows whether a descriptor gets through, and failing can break the connection.
    if (can_share_ && !attach(bytes)) {
        can_share_ = false;
        pixels_.reset();
        connect();
    }
    return can_share_;
}

// A descriptor, unlike a System V id, means the same memory inside a container and outside.
bool XImageSender::attach(std::size_t bytes) {
    bytes = base::round_up(bytes, static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
    base::FileDescriptor file(memfd_create("transom-window", MFD_CLOEXEC));
    void* address = file.get() < 0 || !base::resize_file(file.get(), bytes)
                        ? MAP_FAILED
                        : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (address == MAP_FAILED) {
        return false;
    }
    pixels_ = {address, {bytes}};
    xcb_connection_t* connection = connection_.get();
    segment_ = segment_ != 0 ? segment_ : xcb().xcb_generate_id(connection);
    // xcb closes the file, whatever happens.
    const auto error = own_reply(xcb().xcb_request_check(
        connection, xcb().xcb_shm_attach_fd_checked(connection, segment_, file.release(), 1)));
    return !error && xcb().xcb_connection_has_error(connection) == 0;
}

void XImageSender::put_shared(std::size_t offset, std::uint32_t width, std::uint32_t height) {
    const auto across = static_cast<std::uint16_t>(width);
    const auto down = static_cast<std::uint16_t>(height);
    last_request_ =
        xcb()
            .xcb_shm_put_image_checked(connection_.get(), window_.id, context_, across, down, 0, 0,
                                       across, down, 0, 0, color_bits, XCB_IMAGE_FORMAT_Z_PIXMAP, 0,
                                       segment_, static_cast<std::uint32_t>(offset))
            .sequence;
    xcb().xcb_flush(connection_.get());
}

void XImageSender::send(const std::uint8_t* pixels, std::uint32_t width, std::uint32_t height) {
    xcb_connection_t* connection = connection_.get();
    // A request's length is in words, as a pixel is, and a few go on its header.
    const std::uint32_t words = std::max(xcb().xcb_get_maximum_request_length(connection), 8U) - 8;
    const std::uint32_t band = std::max(words / width, 1U);
    for (std::uint32_t top = 0; top < height; top += band) {
        if (last_request_) {
            xcb().xcb_discard_reply(connection, *last_request_);
        }
        const std::uint32_t rows = std::min(band, height - top);
        last_request_ = xcb()
                            .xcb_put_image_checked(
                                connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window_.id, context_,
                                static_cast<std::uint16_t>(width), static_cast<std::uint16_t>(rows),
                                0, static_cast<std::int16_t>(top), 0, color_bits, 4 * width * rows,
                                pixels + std::size_t{4} * width * top)
                            .sequence;
    }
    xcb().xcb_flush(connection);
}

void XImageSender::wait() {
    if (const std::optional<unsigned> request = std::exchange(last_request_, std::nullopt)) {
        check(*request, "present");
    }
}

} // namespace transom::present
