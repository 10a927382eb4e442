// Allocating and freeing. A device pointer is a host pointer into pages of the block's own.
#include "drivers/engine/state.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

namespace rig::engine {
namespace {

/// This many freed blocks keep their addresses, so that a stale pointer is recognised.
constexpr std::size_t quarantine = 32;

void* allocate(Call& call, std::size_t bytes, Block::Type type, const char* kind) {
    Device& device = call.device();
    call.use(device);
    refuse_during_capture(call);
    if (bytes == 0) {
        require(call, call.hip(), "an allocation of zero bytes");
        return nullptr;
    }
    const std::size_t total = device_info(device.ordinal).memory_bytes;
    if (type == Block::Type::device && bytes > total - std::min(total, device.allocated_bytes)) {
        fail(Status::out_of_memory);
    }
    const auto block = map_pages(device, bytes, -1);
    block->type = type;
    device.allocated_bytes += type == Block::Type::device ? bytes : 0;
    core::fill_with_garbage(block->data, bytes);
    add_block(block, kind);
    return block->data;
}

std::shared_ptr<Block> find_start(Call& call, void* data, std::initializer_list<Block::Type> types,
                                  Status otherwise = Status::invalid_value) {
    auto block = find_block(data);
    require(call,
            block && block->data == data && !block->destroyed && block->device->hip == call.hip() &&
                std::ranges::count(types, block->type) > 0,
            "the pointer is not the start of a live allocation of this kind", otherwise);
    return block;
}

} // namespace

std::shared_ptr<Block> find_block(const void* data) {
    const auto* address = static_cast<const std::byte*>(data);
    const auto after = state().blocks.upper_bound(address);
    if (after == state().blocks.begin()) {
        return nullptr;
    }
    const auto& block = std::prev(after)->second;
    return address < block->data + block->bytes ? block : nullptr;
}

std::shared_ptr<Block> check_range(Call& call, const void* data, std::size_t bytes) {
    auto block = find_block(data);
    if (!block) {
        return nullptr;
    }
    require(call, !block->destroyed, "the memory has been freed");
    const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(data) - block->data);
    if (bytes > block->bytes - offset) {
        call.breach(fmt::format("{} bytes at offset {} are out of range of an allocation of {}",
                                bytes, offset, block->bytes));
        fail(Status::invalid_value);
    }
    return block;
}

std::shared_ptr<Block> map_pages(Device& device, std::size_t bytes, int fd) {
    const int flags = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, fd, 0);
    if (pages == MAP_FAILED) {
        fail(Status::out_of_memory);
    }
    auto block = std::make_shared<Block>();
    block->device = &device;
    block->data = static_cast<std::byte*>(pages);
    block->bytes = bytes;
    block->pages = {pages, [bytes](void* start) { munmap(start, bytes); }};
    block->page_bytes = bytes;
    return block;
}

void add_block(const std::shared_ptr<Block>& block, const char* kind) {
    block->kind = kind;
    state().blocks[block->data] = block;
    core::track(kind, block->data);
}

void free_block(Call& call, const std::shared_ptr<Block>& block) {
    require(call, !block->destroyed, "the memory has been freed");
    block->destroyed = true;
    core::untrack(block->kind, block->data);
    block->device->allocated_bytes -= block->type == Block::Type::device ? block->bytes : 0;
    if (block->pending > 0) {
        call.breach("memory freed under pending work");
    } else if (block->pages) {
        // Gives the memory back, and makes a late write through the pointer crash.
        static_cast<void>(mmap(block->pages.get(), block->page_bytes, PROT_NONE,
                               MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    }
    if (!block->pages) {
        state().blocks.erase(block->data);
        return;
    }
    auto& freed = state().recently_freed;
    freed.push_back(block);
    if (freed.size() > quarantine) {
        state().blocks.erase(freed.front()->data);
        freed.pop_front();
    }
}

void free_after_implicit_wait(Call& call, const std::shared_ptr<Block>& block) {
    refuse_during_capture(call);
    // HIP always waits for the whole device. CUDA only may, so a program must be ready for the wait
    // and must not rely on it.
    if (!call.hip() && block->pending > 0) {
        call.breach("memory freed under pending work");
    }
    core::count(&Counters::device_synchronizations);
    call.wait(all_work(*block->device));
    free_block(call, block);
}

void* allocate_device(Call& call, std::size_t bytes) {
    return allocate(call, bytes, Block::Type::device, call.pick("CUdeviceptr", "hipDeviceptr_t"));
}

void free_device(Call& call, void* data) {
    if (data == nullptr) {
        return;
    }
    const auto block = find_start(call, data, {Block::Type::device, Block::Type::buffer_mapping});
    require(call, call.api != Api::hip5 || block->type == Block::Type::device,
            "HIP 5.2 frees a mapping with its import, so this releases it twice");
    call.use(*block->device);
    free_after_implicit_wait(call, block);
}

void* allocate_pinned(Call& call, std::size_t bytes) {
    return allocate(call, bytes, Block::Type::pinned, "pinned host memory");
}

void free_pinned(Call& call, void* data) {
    if (data == nullptr) {
        return;
    }
    const auto block = find_start(call, data, {Block::Type::pinned});
    call.use(*block->device);
    free_after_implicit_wait(call, block);
}

void register_host(Call& call, void* data, std::size_t bytes) {
    call.use(call.device());
    refuse_during_capture(call);
    require(call, data != nullptr && bytes > 0, "an empty range");
    auto block = std::make_shared<Block>();
    block->device = &call.device();
    block->type = Block::Type::registered;
    block->data = static_cast<std::byte*>(data);
    block->bytes = bytes;
    const auto next = state().blocks.lower_bound(block->data);
    if (find_block(data) || (next != state().blocks.end() && next->first < block->data + bytes)) {
        fail(Status::already_registered);
    }
    add_block(block, "registered host memory");
}

void unregister_host(Call& call, void* data) {
    const auto block = find_start(call, data, {Block::Type::registered}, Status::not_registered);
    call.use(*block->device);
    if (call.hip() && block->pending > 0) {
        call.breach("memory unpinned under pending work");
    }
    free_after_implicit_wait(call, block);
}

} // namespace rig::engine
