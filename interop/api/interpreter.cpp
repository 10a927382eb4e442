#include "interop/api/interpreter.hpp"

#include "interop/api/access.hpp"

namespace transom::interop {

void await_streams(const Bridge& bridge) {
    BridgeState& state = *detail::Access::state(bridge).bridge;
    const std::uint64_t fetches = state.readback().enqueued();
    state.await_published();
    state.readback().await(fetches);
}

void set_generation(const AnyArray& array, std::uint64_t generation) {
    detail::Access::state(array)->set_generation(generation);
}

bool is_layers_copy(const AnyArray& array) {
    return detail::Access::state(array)->has_generation();
}

} // namespace transom::interop
