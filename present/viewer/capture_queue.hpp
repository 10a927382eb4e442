#pragma once

#include "present/render/image_readback.hpp"

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <variant>

namespace transom::present {

struct JointPicture;

/// A request for a picture.
struct Capture {
    /// The oldest frame that will do.
    std::uint64_t frame;
    /// With a size, the picture has no control panel.
    std::optional<VkExtent2D> size = std::nullopt;
    /// If set, the picture goes there, and the answer's is empty.
    std::shared_ptr<ImageReadback> into = nullptr;
    /// Whether the last picture drawn is acceptable if `lockstep` is overwriting the frame.
    bool may_be_old = true;
    /// Whether it has alpha in place of the background. It then needs a `size`.
    bool is_transparent = false;
    /// In a viewer that spans ranks: what they have drawn, which only lacks its legends.
    std::shared_ptr<const JointPicture> joint = nullptr;
    std::chrono::steady_clock::time_point asked = std::chrono::steady_clock::now();

    /// The picture, or why there is none.
    using Answer = std::variant<Picture, Error>;
};

/// Where the program's threads wait for the render loop to answer their captures. Thread-safe.
class CaptureQueue {
public:
    using Request = std::shared_ptr<const Capture>;

    /// A request's place in the queue. Destroying it withdraws the request.
    class Ticket {
    public:
        Ticket(CaptureQueue& queue, Capture capture);
        Ticket(const Ticket&) = delete;
        Ticket& operator=(const Ticket&) = delete;
        ~Ticket();

        /// Nothing if the time has run out, or the queue has been closed.
        std::optional<Capture::Answer> wait(std::chrono::milliseconds timeout);

    private:
        friend class CaptureQueue;
        CaptureQueue& queue_;
        const Request request_;
        bool is_answered_ = false;
        Capture::Answer answer_;
    };

    // For the render loop.
    [[nodiscard]] std::vector<Request> waiting() const;
    /// Nothing happens if nobody waits for it any more.
    void answer(const Request& request, Capture::Answer answer);
    /// No more answers will come.
    void close() noexcept;

private:
    mutable std::mutex mutex_;
    std::condition_variable answered_;
    std::list<Ticket*> tickets_;
    bool is_closed_ = false;
};

} // namespace transom::present
