#include "interop/api/packed_texture.hpp"

#include "base/wording.hpp"
#include "compute/runtime.hpp"
#include "interop/api/access.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::interop {

AnyArray make_packed_texture(const Bridge& bridge, const std::string& name, const Shape& shape,
                             Element element, unsigned levels, const Layout& layout) {
    const std::shared_ptr<BridgeState>& state = detail::Access::state(bridge).bridge;
    const BridgeState::CallGuard call(*state);
    // Python checks the rest of the shape itself, but does not know the device's limit.
    if (const VulkanDevice* gpu = state->gpu()) {
        const std::size_t limit = gpu->limits().maxImageDimension2D;
        if (std::ranges::any_of(shape, [&](std::size_t side) { return side > limit; })) {
            throw Error(fmt::format("texture \"{}\": its height and width are {}, and this "
                                    "device's limit for each is {}; use a smaller shape, or an "
                                    "array",
                                    name, base::worded(shape), limit));
        }
    }
    return detail::Access::array(base::make_owned<ArrayState>(state, name, shape, element, levels,
                                                              layout, TextureMemory::packed));
}

std::shared_ptr<const void> write_packed_level(Frame& frame, const AnyArray& texture,
                                               unsigned level) {
    const char* texels = frame.write_level(texture, level).data;
    // A frame knows a slot by its first byte.
    const std::size_t offset = detail::Access::state(texture)->texture()->levels[level].offset;
    return {frame.keep(texels - offset), texels};
}

void copy_packed_level(Frame& frame, Stream stream, const AnyArray& texture, unsigned level,
                       const void* source) {
    const base::FloatGuard floats;
    const Texels<char> texels = frame.write_level(texture, level);
    const std::size_t bytes = texels.pitch * static_cast<std::size_t>(texels.height);
    BridgeState& bridge = detail::Access::state(texture)->bridge();
    bridge.call_driver([&] {
        bridge.device().enqueue_copy(compute::handle_of(stream), texels.data, source, bytes);
    });
    bridge.count_copied(bytes);
}

} // namespace transom::interop
