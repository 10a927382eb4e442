#include "drivers/hip/entry.hpp"

#include <cstddef>
#include <cstring>

using namespace rig::engine;
using namespace rig::hip;

namespace {

/// HIP 6 appended these words after `flags`. They are found by offset, as HIP 5's headers lack
/// them.
template <class Descriptor>
void check_reserved(Call& call, const Descriptor* descriptor) {
    if constexpr (api == Api::hip6) {
        constexpr std::array<unsigned, 16> zeros = {};
        const char* reserved = reinterpret_cast<const char*>(descriptor) +
                               offsetof(Descriptor, flags) + sizeof(unsigned);
        require(call, std::memcmp(reserved, zeros.data(), sizeof zeros) == 0,
                "the reserved words are not zero");
    }
}

Copy with_direction(Copy request, hipMemcpyKind kind) {
    request.to_device = kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice;
    request.from_device = kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice;
    return request;
}

} // namespace

hipError_t hipMalloc(void** data, size_t bytes) {
    return entry(__func__, Role::allocate,
                 [&](Call& call) { *data = allocate_device(call, bytes); });
}

hipError_t hipFree(void* data) {
    return entry(__func__, Role::release, [&](Call& call) { free_device(call, data); });
}

hipError_t hipHostMalloc(void** data, size_t bytes, unsigned /*flags*/) {
    return entry(__func__, Role::allocate,
                 [&](Call& call) { *data = allocate_pinned(call, bytes); });
}

hipError_t hipHostFree(void* data) {
    return entry(__func__, Role::release, [&](Call& call) { free_pinned(call, data); });
}

hipError_t hipHostRegister(void* data, size_t bytes, unsigned /*flags*/) {
    return entry(__func__, Role::allocate, [&](Call& call) { register_host(call, data, bytes); });
}

hipError_t hipHostUnregister(void* data) {
    return entry(__func__, Role::release, [&](Call& call) { unregister_host(call, data); });
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        copy(call, stream, with_direction({.to = to, .from = from, .row_bytes = bytes}, kind));
    });
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t row_bytes, size_t rows, hipMemcpyKind kind, hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        copy(call, stream, with_direction({to, to_pitch, from, from_pitch, row_bytes, rows}, kind));
    });
}

hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        fill(call, stream, to, static_cast<std::uint8_t>(value), 1, bytes);
    });
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        fill(call, stream, to, static_cast<std::uint32_t>(value), 4, count);
    });
}

hipError_t hipImportExternalMemory(hipExternalMemory_t* memory,
                                   const hipExternalMemoryHandleDesc* request) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        check_reserved(call, request);
        require(call, request->type == hipExternalMemoryHandleTypeOpaqueFd,
                "the handle type is not an opaque fd", Status::out_of_memory);
        *memory = import_memory(call, request->handle.fd, request->size, request->flags != 0);
    });
}

hipError_t hipExternalMemoryGetMappedBuffer(void** data, hipExternalMemory_t memory,
                                            const hipExternalMemoryBufferDesc* request) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        check_reserved(call, request);
        require(call, request->flags == 0, "flags must be 0");
        *data = map_buffer(call, memory, request->offset, request->size);
    });
}

hipError_t hipDestroyExternalMemory(hipExternalMemory_t memory) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_import(call, memory); });
}

hipError_t hipImportExternalSemaphore(hipExternalSemaphore_t* /*semaphore*/,
                                      const hipExternalSemaphoreHandleDesc* /*request*/) {
    return entry(__func__, Role::work, [](Call& call) {
        require(call, false, "HIP on Linux imports no semaphores, and trying can abort",
                Status::not_supported);
    });
}
