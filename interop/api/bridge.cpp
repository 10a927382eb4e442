#include "compute/runtime.hpp"
#include "interop/access.hpp"
#include "interop/instance.hpp"
#include "interop/producer.hpp"
#include "interop/transaction.hpp"

#include <fmt/format.h>

namespace transom {

using detail::Access;

std::shared_ptr<interop::Core> interop::open_core(std::unique_ptr<compute::Device> device,
                                                  const BridgeOptions& options) {
    std::unique_ptr<Gpu> gpu;
    std::vector<pid_t> threads = DriverThreads::started_by([&] {
        auto instance = std::make_unique<Instance>();
        const std::vector<Adapter> adapters = list_adapters(instance->get());
        gpu = std::make_unique<Gpu>(std::move(instance),
                                    choose_adapter(adapters, device->info(), options));
    });
    if (gpu->is_cpu()) {
        gpu->driver_threads().follow(std::move(threads));
    }
    return std::make_shared<Core>(std::move(device), std::move(gpu), options);
}

Access::BridgeState& Access::state(const Bridge& bridge) {
    if (!bridge.state_) {
        throw Error("this Bridge has been moved from; use the one that it was moved to");
    }
    return *bridge.state_;
}

Bridge::State::~State() {
    // The embedder destroys its device next, whatever arrays are left.
    if (renderer) {
        core->close_when_possible();
    }
}

Bridge::Bridge(Stream stream, const BridgeOptions& options)
    : state_(std::make_unique<State>(
          interop::open_core(compute::open_device(stream, options.device), options), stream)) {}

Bridge::Bridge(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Bridge::Bridge(Bridge&& other) noexcept = default;
Bridge& Bridge::operator=(Bridge&& other) noexcept = default;
Bridge::~Bridge() = default;

AnyArray Bridge::make_array(const std::string& name, const Shape& shape, Element element) {
    if (!interop::is_valid(element)) {
        throw Error(fmt::format("array \"{}\": an element of {} bytes cannot be {} x {}; describe "
                                "it as element_of() would",
                                name, element.size, element.components, to_string(element.scalar)));
    }
    return Access::array(std::make_shared<interop::ArrayState>(Access::state(*this).core, name,
                                                               shape, element, std::nullopt));
}

AnyArray Bridge::make_texture(const std::string& name, const Shape& shape, Element element,
                              unsigned levels) {
    return Access::array(std::make_shared<interop::ArrayState>(Access::state(*this).core, name,
                                                               shape, element, levels));
}

Frame Bridge::begin_frame(const FrameOptions& options) {
    const State& state = Access::state(*this);
    return Access::frame(interop::Transaction::begin(state.core, state.stream, true, options));
}

Frame Bridge::begin_frame(Stream stream, const FrameOptions& options) {
    return Access::frame(
        interop::Transaction::begin(Access::state(*this).core, stream, false, options));
}

bool Bridge::wants_frame() {
    const State& state = Access::state(*this);
    return interop::wants_frame(*state.core, state.stream, true);
}

bool Bridge::wants_frame(Stream stream) {
    return interop::wants_frame(*Access::state(*this).core, stream, false);
}

Backend Bridge::backend() const {
    return Access::state(*this).stream.backend();
}

int Bridge::device() const {
    return Access::state(*this).core->device->info().ordinal;
}

Pacing Bridge::pacing() const {
    return Access::state(*this).core->pacing;
}

Transport Bridge::transport() const {
    return Access::state(*this).core->transport;
}

const std::string& Bridge::transport_reason() const {
    return Access::state(*this).core->route.reason;
}

const std::string& Bridge::compute_device_name() const {
    return Access::state(*this).core->device->info().name;
}

const std::string& Bridge::vulkan_device_name() const {
    return Access::state(*this).core->gpu->name();
}

Stats Bridge::stats() const {
    interop::Core& core = *Access::state(*this).core;
    const std::scoped_lock lock(core.mutex);
    return core.current_stats();
}

void Bridge::close() {
    Access::state(*this).core->close();
}

} // namespace transom
