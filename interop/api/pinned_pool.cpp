// The pool is a few pinned regions, and a block is the first gap in them that fits. A loop that
// uploads the same arrays at each step therefore goes round the same few places.
#include "interop/api/pinned_pool.hpp"

#include "base/round_up.hpp"
#include "interop/api/access.hpp"
#include "interop/bridge/bridge_state.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

namespace transom::interop {
namespace {

/// Drivers lock whole pages.
constexpr std::size_t page_bytes = 4096;
constexpr std::size_t block_alignment = 256;
constexpr std::size_t smallest_region = std::size_t{1} << 20U;
/// Two steps are queued while the host prepares the third.
constexpr std::size_t blocks_in_flight = 3;

} // namespace

class PinnedRegion final : public Resource {
public:
    PinnedRegion(compute::Device& device, std::size_t bytes)
        : bytes_(bytes), pages_(static_cast<std::byte*>(std::aligned_alloc(page_bytes, bytes))),
          pin_(pages_ ? device.pin(pages_.get(), bytes) : nullptr) {}

    [[nodiscard]] bool is_pinned() const noexcept { return pin_ != nullptr; }

    /// Null if no gap fits.
    std::byte* take(std::size_t bytes) {
        std::byte* gap = pages_.get();
        for (const auto& [start, size] : blocks_) {
            if (static_cast<std::size_t>(start - gap) >= bytes) {
                break;
            }
            gap = start + size;
        }
        if (static_cast<std::size_t>(pages_.get() + bytes_ - gap) < bytes) {
            return nullptr;
        }
        blocks_.emplace(gap, bytes);
        return gap;
    }

    void give_back(std::byte* block) noexcept { blocks_.erase(block); }

private:
    struct Free {
        void operator()(std::byte* pages) const noexcept { std::free(pages); }
    };

    std::size_t bytes_;
    std::unique_ptr<std::byte, Free> pages_;
    std::unique_ptr<compute::Object> pin_;
    /// The size of each block in use.
    std::map<std::byte*, std::size_t> blocks_;
};

class PinnedPool::State {
public:
    State(std::shared_ptr<BridgeState> bridge, std::size_t limit)
        : bridge_(std::move(bridge)), limit_(limit / page_bytes * page_bytes) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// Any stream may still be reading a region, so each is freed after all the steps so far.
    ~State() {
        for (const auto& region : regions_) {
            bridge_->keep_for_all_streams(*region);
        }
    }

    struct Block {
        PinnedRegion* region = nullptr;
        std::byte* data = nullptr;
    };

    Block take(std::size_t bytes) {
        if (bytes == 0 || bytes > limit_) {
            return {};
        }
        bridge_->refuse_forked();
        bytes = base::round_up(bytes, block_alignment);
        const std::scoped_lock lock(mutex_);
        for (const auto& region : regions_) {
            if (std::byte* data = region->take(bytes)) {
                return {region.get(), data};
            }
        }
        PinnedRegion* added = grow(bytes);
        return {added, added != nullptr ? added->take(bytes) : nullptr};
    }

    void give_back(const Block& block) noexcept {
        if (bridge_->is_inherited()) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        block.region->give_back(block.data);
    }

private:
    /// At least doubles the pool, within its limit. Null if that leaves no room for the block.
    PinnedRegion* grow(std::size_t block_bytes) {
        const std::size_t wanted = std::max(
            {base::round_up(blocks_in_flight * block_bytes, page_bytes), pinned_, smallest_region});
        const std::size_t bytes = std::min(wanted, limit_ - pinned_);
        if (driver_refused_ || bytes < block_bytes) {
            return nullptr;
        }
        auto region = std::make_unique<PinnedRegion>(bridge_->device(), bytes);
        if (!region->is_pinned()) {
            driver_refused_ = true;
            return nullptr;
        }
        pinned_ += bytes;
        return regions_.emplace_back(bridge_->deletions().manage(std::move(region))).get();
    }

    // The regions go back to the bridge's deletion queue, so they must be let go of first.
    const std::shared_ptr<BridgeState> bridge_;
    const std::size_t limit_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<PinnedRegion>> regions_;
    std::size_t pinned_ = 0;
    bool driver_refused_ = false;
};

PinnedPool::PinnedPool(const Bridge& bridge, std::size_t limit)
    : state_(base::make_owned<State>(detail::Access::state(bridge).bridge, limit)) {}

std::shared_ptr<void> PinnedPool::take(std::size_t bytes) {
    const base::FloatGuard floats;
    const State::Block block = state_->take(bytes);
    if (block.data == nullptr) {
        return nullptr;
    }
    return {block.data, [state = state_, block](void*) { state->give_back(block); }};
}

} // namespace transom::interop
