#include "present/viewer/capture_queue.hpp"

namespace transom::present {

CaptureQueue::Ticket::Ticket(CaptureQueue& queue, Capture capture)
    : queue_(queue), request_(std::make_shared<const Capture>(std::move(capture))) {
    const std::scoped_lock lock(queue_.mutex_);
    queue_.tickets_.push_back(this);
}

CaptureQueue::Ticket::~Ticket() {
    const std::scoped_lock lock(queue_.mutex_);
    queue_.tickets_.remove(this);
}

std::optional<Capture::Answer> CaptureQueue::Ticket::wait(std::chrono::milliseconds timeout) {
    std::unique_lock lock(queue_.mutex_);
    queue_.answered_.wait_for(lock, timeout, [&] { return is_answered_ || queue_.is_closed_; });
    return is_answered_ ? std::optional(std::move(answer_)) : std::nullopt;
}

std::vector<CaptureQueue::Request> CaptureQueue::waiting() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Request> requests;
    for (const Ticket* ticket : tickets_) {
        if (!ticket->is_answered_) {
            requests.push_back(ticket->request_);
        }
    }
    return requests;
}

void CaptureQueue::answer(const Request& request, Capture::Answer answer) {
    const std::scoped_lock lock(mutex_);
    for (Ticket* ticket : tickets_) {
        if (ticket->request_ == request) {
            ticket->answer_ = std::move(answer);
            ticket->is_answered_ = true;
            answered_.notify_all();
            return;
        }
    }
}

void CaptureQueue::close() noexcept {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    answered_.notify_all();
}

} // namespace transom::present
