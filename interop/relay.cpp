#include "interop/relay.hpp"

namespace transom::interop {
namespace {

class RelayedEvent final : public compute::Event {
public:
    RelayedEvent(compute::Device& device, compute::StreamHandle relay)
        : relay_(relay), theirs_(device.make_event()), ours_(device.make_event()) {}

    void record(compute::StreamHandle stream) override {
        theirs_->record(stream);
        theirs_->enqueue_wait(relay_);
        ours_->record(relay_);
    }
    void enqueue_wait(compute::StreamHandle stream) override { ours_->enqueue_wait(stream); }
    void synchronize() override { ours_->synchronize(); }

private:
    compute::StreamHandle relay_;
    std::unique_ptr<compute::Event> theirs_;
    std::unique_ptr<compute::Event> ours_;
};

} // namespace

Relay::Relay(compute::Device& device)
    : device_(device),
      stream_(device.info().events_need_their_stream ? device.make_stream() : nullptr) {}

std::unique_ptr<compute::Event> Relay::make_event() const {
    return stream_ ? std::make_unique<RelayedEvent>(device_, stream_->handle())
                   : device_.make_event();
}

} // namespace transom::interop
