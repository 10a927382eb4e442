// Memory and semaphores that Vulkan has exported.
#include "drivers/core/timeline.hpp"
#include "drivers/engine/state.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace rig::engine {
namespace {

struct Semaphore : Object {
    std::shared_ptr<core::Timeline> timeline;
};

Status import_error(const Call& call) {
    return call.hip() ? Status::out_of_memory : Status::invalid_value;
}

template <class T>
std::shared_ptr<T> find_exported(Call& call, int fd) {
    call.use(call.device());
    auto exported = std::dynamic_pointer_cast<T>(core::find_export(fd));
    require(call, exported != nullptr,
            fmt::format("fd {} is closed, or is not an export of a live object of this kind", fd),
            import_error(call));
    const ComputeDevice device = device_info(call.device().ordinal);
    require(call, call.hip() ? exported->pci == device.pci : exported->uuid == device.uuid,
            "the Vulkan device is not the twin of the current device", import_error(call));
    return exported;
}

/// lavapipe's memfd starts with its size and the offset of the data. A dma-buf has no header.
std::shared_ptr<Block> map_file(Device& device, int fd, std::uint64_t bytes) {
    const auto size = static_cast<std::size_t>(lseek(fd, 0, SEEK_END));
    std::array<std::size_t, 2> header = {};
    const bool has_header = pread(fd, header.data(), sizeof header, 0) == sizeof header &&
                            header[0] <= size && header[0] >= bytes && header[1] <= size - bytes;
    auto block = map_pages(device, size, fd);
    block->data += has_header ? header[1] : 0;
    block->bytes = bytes;
    return block;
}

std::shared_ptr<Stream> stream_for(Call& call, Handle stream, const Semaphore& semaphore) {
    auto target = use_stream(call, stream);
    call.use(*semaphore.device);
    refuse_if_capturing(call, *target);
    return target;
}

} // namespace

Handle import_memory(Call& call, int fd, std::uint64_t bytes, bool dedicated) {
    const auto memory = find_exported<core::ExportedMemory>(call, fd);
    const Status error = import_error(call);
    require(call, bytes == memory->bytes,
            fmt::format("size {} is not the allocation's size, {}", bytes, memory->bytes), error);
    // HIP ignores the flag, so leaving it out there is no fault.
    require(call, dedicated == memory->dedicated || (call.hip() && !dedicated),
            dedicated ? "the dedicated flag is set, but the allocation is not dedicated"
                      : "the allocation is dedicated, but the dedicated flag is not set",
            error);
    require(call, memory->device_local, "the memory is not device-local", error);

    auto imported = std::make_shared<Import>();
    imported->memory = memory;
    imported->block = map_file(call.device(), fd, bytes);
    if (!call.hip()) {
        ++memory->cuda_imports;
        close(fd);
    }
    return call.add(imported, call.pick("CUexternalMemory", "hipExternalMemory_t"));
}

std::shared_ptr<Block> claim_mapping(Call& call, Import& imported, std::uint64_t offset) {
    call.use(*imported.device);
    require(call, !imported.mapped, "the import has already been mapped");
    require(call, offset == 0, fmt::format("mapped at offset {}, not 0", offset));
    imported.mapped = true;
    return imported.block;
}

void* map_buffer(Call& call, Handle memory, std::uint64_t offset, std::uint64_t bytes) {
    const auto imported = call.find<Import>(memory);
    require(call, bytes > 0 && bytes <= imported->memory->bytes,
            fmt::format("cannot map {} bytes of an import of {}", bytes, imported->memory->bytes));
    const auto block = claim_mapping(call, *imported, offset);
    block->type = Block::Type::buffer_mapping;
    block->bytes = bytes;
    add_block(block, "mapped buffer");
    return block->data;
}

void destroy_import(Call& call, Handle memory) {
    const auto imported = call.find<Import>(memory);
    call.use(*imported->device);
    call.remove(memory);
    imported->memory->cuda_imports -= call.hip() ? 0 : 1;
    if (!imported->mapped || imported->block->destroyed) {
        return;
    }
    if (call.api == Api::hip5) {
        free_block(call, imported->block);
    } else {
        call.breach("the import was destroyed before its mapping was freed");
    }
}

Handle import_semaphore(Call& call, int fd) {
    auto semaphore = std::make_shared<Semaphore>();
    semaphore->timeline = find_exported<core::Timeline>(call, fd);
    require(call, device_info(call.device().ordinal).timeline_semaphores,
            "the device does not support timeline semaphores", Status::not_supported);
    ++semaphore->timeline->cuda_imports;
    close(fd);
    return call.add(semaphore, "CUexternalSemaphore");
}

void signal_semaphore(Call& call, Handle stream, Handle semaphore, std::uint64_t value) {
    const auto found = call.find<Semaphore>(semaphore);
    const auto target = stream_for(call, stream, *found);
    const auto timeline = found->timeline;
    timeline->promise(call.name, value);
    submit(call, target,
           {.run = [=, name = call.name] { timeline->signal(name, value, true); },
            .uses = {found},
            .cancel = [=] { timeline->withdraw(value); }});
}

void wait_for_semaphore(Call& call, Handle stream, Handle semaphore, std::uint64_t value) {
    const auto found = call.find<Semaphore>(semaphore);
    const auto target = stream_for(call, stream, *found);
    if (!found->timeline->check_wait(call.name, value)) {
        return; // Reported. Waiting could hang the test.
    }
    const auto run = [timeline = found->timeline, device = target->device, value] {
        while (!device->faulted && !timeline->poll(value)) {
        }
    };
    submit(call, target, {.run = run, .uses = {found}});
}

void destroy_semaphore(Call& call, Handle semaphore) {
    const auto found = call.find<Semaphore>(semaphore);
    call.use(*found->device);
    if (found->pending > 0) {
        call.breach("the semaphore still has pending waits or signals");
    }
    call.remove(semaphore);
    --found->timeline->cuda_imports;
}

} // namespace rig::engine
