// The insides of the public handles.
#pragma once

#include "interop/consumer/consumer.hpp"
#include "interop/producer/producer.hpp"

#include <transom/vulkan.hpp>

namespace transom {

struct Bridge::State {
    State(std::shared_ptr<interop::BridgeState> state, Stream own_stream)
        : bridge(std::move(state)), producer(base::make_owned<interop::Producer>(bridge)),
          stream(own_stream) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    std::shared_ptr<interop::BridgeState> bridge;
    std::shared_ptr<interop::Producer> producer;
    Stream stream;
    /// Set on an embedder's device.
    std::shared_ptr<interop::Consumer> renderer;
};

namespace detail {

struct Access {
    using BridgeHandle = Bridge::State;

    /// These two throw for an empty handle.
    static BridgeHandle& state(const Bridge& bridge);
    static const std::shared_ptr<interop::ArrayState>& state(const AnyArray& array);

    static Bridge bridge(std::unique_ptr<BridgeHandle> state) noexcept {
        return Bridge(std::move(state));
    }

    static AnyArray array(std::shared_ptr<interop::ArrayState> state) noexcept {
        AnyArray array;
        array.state_ = std::move(state);
        return array;
    }

    static const auto& steps(const View& view) noexcept { return view.steps_; }
    static auto& steps(View& view) noexcept { return view.steps_; }

    static Frame frame(interop::Transaction& transaction) noexcept { return Frame(&transaction); }

    static interop::Consumer& consumer(const vulkan::Lease& open) noexcept {
        return *open.consumer_;
    }

    static vulkan::Lease acquire(const std::shared_ptr<interop::Consumer>& consumer,
                                 bool then_holds = false) {
        return {consumer, consumer->acquire(then_holds)};
    }
};

} // namespace detail

} // namespace transom
