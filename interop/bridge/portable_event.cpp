#include "interop/bridge/portable_event.hpp"

namespace transom::interop {
namespace {

class PortableEvent final : public compute::Event {
public:
    PortableEvent(compute::Device& device, compute::StreamHandle own_stream)
        : own_stream_(own_stream), on_user_stream_(device.make_event()),
          on_own_stream_(device.make_event()) {}

    void record(compute::StreamHandle stream) override {
        on_user_stream_->record(stream);
        on_user_stream_->enqueue_wait(own_stream_);
        on_own_stream_->record(own_stream_);
    }
    void enqueue_wait(compute::StreamHandle stream) override {
        on_own_stream_->enqueue_wait(stream);
    }
    void synchronize() override { on_own_stream_->synchronize(); }

private:
    compute::StreamHandle own_stream_;
    std::unique_ptr<compute::Event> on_user_stream_;
    std::unique_ptr<compute::Event> on_own_stream_;
};

} // namespace

PortableEvents::PortableEvents(compute::Device& device)
    : device_(device),
      stream_(device.info().events_need_their_stream ? device.make_stream() : nullptr) {}

std::unique_ptr<compute::Event> PortableEvents::make_event() const {
    return stream_ ? std::make_unique<PortableEvent>(device_, stream_->handle())
                   : device_.make_event();
}

} // namespace transom::interop
