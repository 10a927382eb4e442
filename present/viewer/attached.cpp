#include "present/viewer/attached.hpp"

#include "base/log.hpp"
#include "present/save/frame_writer.hpp"
#include "present/targets/png.hpp"
#include "present/viewer/budget.hpp"

#include <malloc.h>

namespace transom::present {
namespace {

using attach::Client;
using attach::Message;
using attach::Request;
using interop::HeldFrame;

/// A status must fit into a socket's buffer.
constexpr std::size_t most_listed_layers = 64;
constexpr std::size_t longest_listed_name = 256;
/// How long to wait for an open frame to end.
constexpr std::chrono::seconds stuck_patience{2};

template <class Plain>
std::string_view bytes_in(const Plain& plain) {
    return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

/// Compiling pipelines leaves tens of megabytes free in the heaps of threads that have ended. They
/// would count against the job's limit for the rest of its run.
struct HeapTrimmer {
    HeapTrimmer() = default;
    HeapTrimmer(const HeapTrimmer&) = delete;
    HeapTrimmer& operator=(const HeapTrimmer&) = delete;
    ~HeapTrimmer() { malloc_trim(0); }
};

Picture draw_in(ViewerCore& viewer, std::uint64_t oldest, bool may_be_old, const Client& client) {
    return viewer.capture(
        {.frame = oldest, .size = viewer.shared().viewports.extent(), .may_be_old = may_be_old},
        [&] { client.check(); });
}

class Guest {
public:
    Guest(const std::shared_ptr<ViewerCore>& job, std::optional<int> port)
        : core_(ViewerCore::start_guest(job, port)) {}
    Guest(const Guest&) = delete;
    Guest& operator=(const Guest&) = delete;
    ~Guest() { core_->stop(); }

    ViewerCore* operator->() const noexcept { return core_.get(); }

    /// Accepts a frame that has finished, without waiting for a newer one, as the job may be stuck
    /// in that.
    Picture draw(std::uint64_t oldest, bool may_be_old, const Client& client) {
        oldest = std::max(oldest, HeldFrame::oldest_whole(core_->shared().subscription));
        return draw_in(*core_, oldest, may_be_old, client);
    }

private:
    std::shared_ptr<ViewerCore> core_;
};

/// Sends files to the command. Under `lockstep` the job waits for the save, so up to 256 MiB is
/// buffered and a stalled command is dropped after a second. Under `latest` the job goes on, so
/// nothing is buffered and the command has 30 seconds.
class SentFiles final : public FileSink {
public:
    SentFiles(Client& client, Pacing pacing)
        : client_(client), backlog_(pacing == Pacing::lockstep ? 256 << 20 : 0),
          patience_(pacing == Pacing::lockstep ? 1 : 30) {}

    void begin_file(const std::string& name) override {
        client_.send(Message::file, std::string_view(name).substr(0, attach::longest_message));
    }
    void write(std::string_view bytes) override {
        client_.send(Message::data, bytes);
        client_.drain(backlog_, patience_);
    }

private:
    Client& client_;
    std::size_t backlog_;
    std::chrono::seconds patience_;
};

void send_status(ViewerCore& job, Client& client) {
    SharedState& shared = job.shared();
    const Stats stats = shared.subscription.stats();
    const interop::Activity activity = shared.subscription.activity();
    const std::vector<std::string> layers = shared.layers.names();
    const Seconds now = std::chrono::steady_clock::now().time_since_epoch();
    client.send(Message::counters,
                bytes_in(attach::Counters{job.number(), stats.frames_published, activity.steps,
                                          layers.size(), stats.bytes_allocated, now.count(),
                                          activity.is_paused ? 1U : 0U}));
    client.send(Message::title, shared.options.title);
    for (std::size_t index = 0; index < std::min(layers.size(), most_listed_layers); ++index) {
        client.send(Message::layer, layers[index].substr(0, longest_listed_name));
    }
}

void serve_page(const std::shared_ptr<ViewerCore>& job, int port, Client& client) {
    Guest guest(job, port);
    // A trial picture, so that a lack of memory is reported before the address is.
    if (job->ranks() == nullptr) {
        guest.draw(0, true, client);
    }
    client.send(Message::address, guest->site().public_url());
    client.send(Message::advice, guest->site().advice());
    // The address has a token, which is not for a job's log.
    base::log(LogLevel::info, "`transom attach` has opened a page");
    try {
        while (guest->shared().lifetime.is_open()) {
            client.check(std::chrono::milliseconds(500));
        }
    } catch (const Error&) {
        base::log(LogLevel::info, "`transom attach` has ended");
        throw;
    }
    guest->shared().lifetime.check();
}

/// A frame, and a picture of it if one was asked for.
struct FrameAndPicture {
    std::uint64_t number = 0;
    /// Null if only the picture could be had.
    std::unique_ptr<HeldFrame> frame = nullptr;
    Picture picture = {};
};

// The picture is drawn first, and then its frame is held, since a viewer cannot be told which frame
// to draw.
FrameAndPicture draw_under_latest(const std::shared_ptr<ViewerCore>& job, const Client& client) {
    const auto keep_waiting = [&] { client.check(); };
    const Time deadline = Time::clock::now() + HeldFrame::whole_step_patience;
    Guest guest(job, std::nullopt);
    while (true) {
        Picture picture = guest.draw(0, false, client);
        auto frame =
            std::make_unique<HeldFrame>(guest->shared().subscription, HeldFrame::Which::shown);
        frame->await(keep_waiting);
        if ((!frame->has_replaced_arrays() && frame->ends_step(keep_waiting)) ||
            Time::clock::now() > deadline) {
            return {frame->number(), std::move(frame), std::move(picture)};
        }
        frame.reset();
        client.check(std::chrono::milliseconds(1));
    }
}

// A job that is stuck inside a frame has overwritten the last one. The job's own viewer may still
// have a picture of that, which is then the answer.
FrameAndPicture draw_under_lockstep(const std::shared_ptr<ViewerCore>& job, bool needs_arrays,
                                    const Client& client) {
    struct Stuck {};
    const interop::Subscription& subscription = job->shared().subscription;
    const std::uint64_t last = subscription.last_published();
    const Time deadline = Time::clock::now() + stuck_patience;
    try {
        auto frame = HeldFrame::hold_last(subscription, [&] {
            client.check();
            if (!needs_arrays && Time::clock::now() > deadline &&
                subscription.last_published() == last) {
                throw Stuck();
            }
        });
        Picture picture = Guest(job, std::nullopt).draw(frame->number(), false, client);
        return {frame->number(), std::move(frame), std::move(picture)};
    } catch (const Stuck&) {
        return {.number = last, .picture = draw_in(*job, last, false, client)};
    }
}

FrameAndPicture draw_with_ranks(const std::shared_ptr<ViewerCore>& job, const Client& client) {
    const auto keep_waiting = [&] { client.check(); };
    const Guest guest(job, std::nullopt);
    SharedState& shared = guest->shared();
    const auto joint = shared.seat->await_capture(shared.viewports.extent(), keep_waiting);
    return {.number = joint->facts.frame,
            .picture =
                guest->capture({.frame = joint->facts.frame, .size = joint->extent, .joint = joint},
                               keep_waiting)};
}

void send_files(const std::shared_ptr<ViewerCore>& job, const Request& request, Client& client) {
    const interop::Subscription& subscription = job->shared().subscription;
    const bool wants_picture = (request.wanted & Request::picture) != 0;
    const bool wants_arrays = (request.wanted & Request::arrays) != 0;
    const auto keep_waiting = [&] { client.check(); };
    if (wants_arrays && job->ranks() != nullptr) {
        throw Error("the job's arrays lie on several ranks, and this would get only those of rank "
                    "0; take a screenshot alone, or have the program call `save`");
    }
    job->shared().layers.await_replaced();
    FrameAndPicture taken;
    if (job->ranks() != nullptr) {
        taken = draw_with_ranks(job, client);
    } else if (!wants_picture) {
        taken.frame = HeldFrame::hold_last(subscription, keep_waiting);
        taken.number = taken.frame->number();
    } else if (subscription.pacing() == Pacing::latest) {
        taken = draw_under_latest(job, client);
    } else {
        taken = draw_under_lockstep(job, wants_arrays, client);
    }
    client.send(Message::frame, bytes_in(taken.number));
    if (wants_arrays) {
        SentFiles files(client, subscription.pacing());
        write_frame(*taken.frame, files, keep_waiting);
    }
    taken.frame.reset();
    if (wants_picture) {
        client.send(Message::picture);
        client.send(Message::data, encode_png(taken.picture));
    }
}

} // namespace

void answer_attached(const std::shared_ptr<ViewerCore>& job, const Request& request,
                     Client& client) {
    if (request.wanted == Request::status) {
        send_status(*job, client);
        return;
    }
    const HeapTrimmer trimmer;
    if (request.wanted == Request::page) {
        serve_page(job, static_cast<int>(request.port), client);
    } else {
        send_files(job, request, client);
    }
}

} // namespace transom::present
