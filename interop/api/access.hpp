// The insides of the public handles.
#pragma once

#include "interop/consumer.hpp"

#include <transom/vulkan.hpp>

namespace transom {

struct Bridge::State {
    State(std::shared_ptr<interop::Core> bridge_core, Stream own_stream)
        : core(std::move(bridge_core)), stream(own_stream) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    std::shared_ptr<interop::Core> core;
    Stream stream;
    /// Set on an embedder's device.
    std::shared_ptr<interop::Consumer> renderer;
};

namespace detail {

struct Access {
    using BridgeState = Bridge::State;

    /// These two throw for an empty handle.
    static BridgeState& state(const Bridge& bridge);
    static const std::shared_ptr<interop::ArrayState>& state(const AnyArray& array);

    static Bridge bridge(std::unique_ptr<BridgeState> state) noexcept {
        return Bridge(std::move(state));
    }

    static AnyArray array(std::shared_ptr<interop::ArrayState> state) noexcept {
        AnyArray array;
        array.state_ = std::move(state);
        return array;
    }

    static Frame frame(interop::Transaction& transaction) noexcept { return Frame(&transaction); }

    static vulkan::Lease acquire(const std::shared_ptr<interop::Consumer>& consumer,
                                 bool then_holds = false) {
        return {consumer, consumer->acquire(then_holds)};
    }
};

} // namespace detail

namespace interop {

/// Opens the Vulkan device that goes with a compute device.
std::shared_ptr<Core> open_core(std::unique_ptr<compute::Device> device,
                                const BridgeOptions& options);

} // namespace interop
} // namespace transom
