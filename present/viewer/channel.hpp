#pragma once

#include <transom/viewer.hpp>

#include <chrono>
#include <span>

namespace transom::present {

/// A client of a viewer's audience in the same process, through which a notebook's kernel passes
/// what a page's socket would. It does not keep the viewer alive. Thread-safe.
class TRANSOM_API Channel {
public:
    using Message = std::shared_ptr<const std::string>;

    /// The code for the notebook's side.
    static std::string script();

    /// Throws if libjpeg-turbo is missing. With viewing off it is closed from the start.
    explicit Channel(const Viewer& viewer);
    Channel(Channel&&) noexcept = default;
    Channel& operator=(Channel&&) = delete;
    ~Channel();

    /// False once it or the viewer has closed.
    [[nodiscard]] bool is_open() const;
    /// The viewer's next message. Null if it has closed, or none comes in time.
    [[nodiscard]] Message receive(double seconds) const;
    /// One of the client's. One that is not valid closes the channel.
    void send(std::span<const std::byte> message) const;
    void close() const;

private:
    struct Inbox;

    std::weak_ptr<ViewerCore> core_;
    std::shared_ptr<Inbox> inbox_;
    std::uint64_t id_ = 0;
};

} // namespace transom::present
