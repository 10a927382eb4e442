// Memory for pixels that is used again from one picture to the next, since fresh pages cost more
// than the compositing does.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace transom::present {

/// Colours or keys. Its copies share the memory, and any thread may destroy them.
struct PixelList {
    std::shared_ptr<std::uint32_t> memory = nullptr;
    std::size_t count = 0;

    [[nodiscard]] std::span<std::uint32_t> span() const noexcept { return {memory.get(), count}; }
    [[nodiscard]] PixelList without_first(std::size_t first) const noexcept {
        return {{memory, memory.get() + first}, count - first};
    }
};

/// Only one thread uses it. Its lists may outlive it.
class PixelPool {
public:
    /// Their values are arbitrary.
    PixelList take(std::size_t count);

private:
    struct Block;
    /// The smallest first.
    std::vector<std::shared_ptr<Block>> blocks_;
};

} // namespace transom::present
