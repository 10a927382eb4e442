#include "present/ranks/pixel_pool.hpp"

#include "base/address_space.hpp"
#include "base/round_up.hpp"

#include <algorithm>
#include <new>

namespace transom::present {
namespace {

/// Enough for the colours and keys of a 4K picture.
constexpr std::size_t largest_kept_block = std::size_t{80} << 20U;

} // namespace

struct PixelPool::Block {
    // Between processes, MPI pins each page that it copies. So huge ones are faster.
    explicit Block(std::size_t least)
        : alignment(least > base::huge_page_bytes / 2 ? base::huge_page_bytes : 64),
          bytes(base::round_up(least + least / 8 + 1, alignment)),
          memory(::operator new(bytes, std::align_val_t{alignment})) {
        base::prefer_huge_pages(memory, bytes);
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { ::operator delete(memory, std::align_val_t{alignment}); }

    const std::size_t alignment;
    const std::size_t bytes;
    void* const memory;
    std::atomic<bool> is_taken = false;
};

PixelList PixelPool::take(std::size_t count) {
    const std::size_t bytes = count * sizeof(std::uint32_t);
    const auto is_free = [](const std::shared_ptr<Block>& block) { return !block->is_taken; };
    const auto large = std::ranges::lower_bound(blocks_, bytes, {}, &Block::bytes);
    const auto found = std::find_if(large, blocks_.end(), is_free);
    const std::shared_ptr<Block> block =
        found != blocks_.end() ? *found : std::make_shared<Block>(bytes);
    if (found == blocks_.end() && block->bytes <= largest_kept_block) {
        // It replaces a smaller one, so that there are never more than have been in use at once.
        if (const auto small = std::find_if(blocks_.begin(), large, is_free); small != large) {
            blocks_.erase(small);
        }
        blocks_.insert(std::ranges::lower_bound(blocks_, block->bytes, {}, &Block::bytes), block);
    }
    block->is_taken = true;
    return {{static_cast<std::uint32_t*>(block->memory),
             [block](const std::uint32_t*) { block->is_taken = false; }},
            count};
}

} // namespace transom::present
