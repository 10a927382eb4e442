#include "base/profiler.hpp"
#include "compute/runtime.hpp"
#include "interop/api/access.hpp"
#include "interop/bridge/opening.hpp"
#include "interop/producer/producer.hpp"

#include <fmt/format.h>

namespace transom {

using detail::Access;

Access::BridgeHandle& Access::state(const Bridge& bridge) {
    if (!bridge.state_) {
        throw Error("this Bridge has been moved from; use the one that it was moved to");
    }
    return *bridge.state_;
}

Bridge::State::~State() {
    // The embedder destroys its device next, whatever arrays are left.
    if (renderer) {
        bridge->close_when_possible();
    }
}

Bridge::Bridge(Stream stream, const BridgeOptions& options) {
    const base::FloatGuard floats;
    const base::ProfilerRange range("transom: open bridge");
    state_ = std::make_unique<State>(
        interop::open_bridge(compute::open_device(stream, options.device), options), stream);
}

Bridge::Bridge(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Bridge::Bridge(Bridge&& other) noexcept = default;
Bridge& Bridge::operator=(Bridge&& other) noexcept = default;
Bridge::~Bridge() = default;

AnyArray Bridge::make_array(const std::string& name, const Shape& shape, Element element,
                            const std::optional<Layout>& layout) {
    if (!interop::is_valid(element)) {
        throw Error(fmt::format("array \"{}\": an element of {} bytes cannot be {} x {}; describe "
                                "it as element_of() would",
                                name, element.size, element.components, to_string(element.scalar)));
    }
    if (layout && layout->size != element.size) {
        throw Error(fmt::format("array \"{}\": its layout has {} bytes and its elements have {}; "
                                "describe one whole element",
                                name, layout->size, element.size));
    }
    return Access::array(base::make_owned<interop::ArrayState>(
        Access::state(*this).bridge, name, shape, element, std::nullopt, layout));
}

AnyArray Bridge::make_texture(const std::string& name, const Shape& shape, Element element,
                              unsigned levels) {
    return Access::array(base::make_owned<interop::ArrayState>(Access::state(*this).bridge, name,
                                                               shape, element, levels));
}

Frame Bridge::begin_frame(const FrameOptions& options) {
    const base::FloatGuard floats;
    const State& state = Access::state(*this);
    return Access::frame(state.producer->begin_frame(state.stream, true, options));
}

Frame Bridge::begin_frame(Stream stream, const FrameOptions& options) {
    const base::FloatGuard floats;
    return Access::frame(Access::state(*this).producer->begin_frame(stream, false, options));
}

bool Bridge::wants_frame() {
    const base::FloatGuard floats;
    const State& state = Access::state(*this);
    return state.producer->wants_frame(state.stream, true);
}

bool Bridge::wants_frame(Stream stream) {
    const base::FloatGuard floats;
    return Access::state(*this).producer->wants_frame(stream, false);
}

Backend Bridge::backend() const {
    return Access::state(*this).stream.backend();
}

int Bridge::device() const {
    return Access::state(*this).bridge->device().info().ordinal;
}

Pacing Bridge::pacing() const {
    return Access::state(*this).bridge->pacing();
}

Transport Bridge::transport() const {
    return Access::state(*this).bridge->transport().kind();
}

const std::string& Bridge::transport_reason() const {
    return Access::state(*this).bridge->transport().reason();
}

const std::string& Bridge::compute_device_name() const {
    return Access::state(*this).bridge->device().info().name;
}

const std::string& Bridge::vulkan_device_name() const {
    static const std::string none = "none";
    const interop::VulkanDevice* gpu = Access::state(*this).bridge->gpu();
    return gpu != nullptr ? gpu->name() : none;
}

Stats Bridge::stats() const {
    const base::FloatGuard floats;
    return Access::state(*this).bridge->stats();
}

void Bridge::close() {
    Access::state(*this).bridge->close();
}

} // namespace transom
