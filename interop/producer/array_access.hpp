#pragma once

#include "interop/bridge/array_state.hpp"

#include <cstdint>
#include <memory>
#include <optional>

namespace transom::interop {

/// What one open frame does with one array. It belongs to the frame's thread.
struct ArrayAccess {
    /// It comes first, since it can be the last owner of the bridge that the slots go back to.
    std::shared_ptr<ArrayState> array;

    // ---- The array as last published ----
    /// Null for zeros.
    std::shared_ptr<Storage> source;
    std::size_t source_bytes = 0;
    Shape source_shape;
    bool source_is_strided = false;
    /// Under `latest`, a frame that wrote in place for lack of memory was abandoned.
    bool source_is_lost = false;

    // ---- The array as this frame will publish it ----
    Shape shape;
    std::size_t count = 0;
    /// Whether the frame makes a new version: it has written, resized or set the count.
    bool changes = false;
    /// The slot that it writes. It is `source` itself for a write in place.
    std::shared_ptr<Storage> target = nullptr;
    std::size_t target_bytes = 0;
    std::optional<Span> span = std::nullopt;

    // ---- The calls so far ----
    bool updates = false;
    bool copied = false;
    /// One bit for each level of a texture.
    std::uint32_t levels_written = 0;
    /// Whether the stream reads `source`, and has been made to wait for its last write.
    bool reads_source = false;
    /// What `previous` gives where it cannot give the source: zeros, or a copy.
    std::shared_ptr<Storage> scratch = nullptr;
    const void* previous = nullptr;
};

} // namespace transom::interop
