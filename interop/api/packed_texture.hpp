// Textures for array frameworks, which cannot write a surface object and often need contiguous
// memory. Each level of a packed texture is a buffer with no gap between its rows, on every back
// end. Vulkan copies it into an image for each frame that it shows.
#pragma once

#include <transom/bridge.hpp>

#include <memory>

namespace transom::interop {

/// As `Bridge::make_texture`. `layout` tells `Viewer::save` what is in a texel.
TRANSOM_API AnyArray make_packed_texture(const Bridge& bridge, const std::string& name,
                                         const Shape& shape, Element element, unsigned levels,
                                         const Layout& layout);

/// As `Frame::write_level`. The result points at the level's first texel, and keeps the memory
/// allocated as `Frame::keep` does.
TRANSOM_API std::shared_ptr<const void> write_packed_level(Frame& frame, const AnyArray& texture,
                                                           unsigned level);

/// Enqueues one copy of a whole level, from device or host memory, on `stream`, which must be the
/// frame's. `source` must stay valid until the stream has made the copy. If this throws, the level
/// may count as written all the same, so write it again or drop the frame.
TRANSOM_API void copy_packed_level(Frame& frame, Stream stream, const AnyArray& texture,
                                   unsigned level, const void* source);

} // namespace transom::interop
