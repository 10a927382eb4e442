#include "interop/bridge/transports/shared_transport.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/vulkan/adapter.hpp"

namespace transom::interop {

std::string SharedTransport::probe_timelines(const VulkanDevice& gpu, compute::Device& device) {
    if (!device.info().no_timelines.empty()) {
        return device.info().no_timelines;
    }
    if (!gpu.adapter().exports_timelines) {
        return "the Vulkan driver exports no timeline semaphores";
    }
    try {
        const Timeline imported(gpu, &device);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

std::unique_ptr<Timeline> SharedTransport::make_stream_timeline() {
    return std::make_unique<Timeline>(*bridge().gpu(), &bridge().device());
}

void SharedTransport::on_publish(const Timeline& timeline, compute::StreamHandle stream,
                                 std::uint64_t step) {
    timeline.imported()->enqueue_signal(stream, step);
}

// A stream that has failed never signals, so the host does. The fatal error has been set by now,
// so no consumer shows what Vulkan then draws.
void SharedTransport::on_stream_failure(const Timeline& timeline, std::uint64_t last_step) {
    if (timeline.value() < last_step) {
        timeline.signal(last_step);
    }
}

std::unique_ptr<ConsumerTimeline> SharedTransport::make_consumer_timeline() {
    // Under `latest` a stream never writes a slot that is being read, so it has nothing to wait
    // for.
    const bool streams_wait = bridge().pacing() == Pacing::lockstep;
    return std::make_unique<ConsumerTimeline>(*bridge().gpu(),
                                              streams_wait ? &bridge().device() : nullptr);
}

} // namespace transom::interop
