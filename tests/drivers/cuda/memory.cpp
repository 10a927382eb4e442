#include "drivers/cuda/entry.hpp"

using namespace rig::cuda;
using namespace rig::engine;

namespace {

/// One end of a 2D copy.
struct End {
    CUmemorytype type;
    const void* host;
    CUdeviceptr device;
    CUarray array;
    std::size_t x;
    std::size_t y;
    std::size_t pitch;
};

Rows locate(Call& call, const End& end, const CUDA_MEMCPY2D& request) {
    if (end.type == CU_MEMORYTYPE_ARRAY) {
        return level_rows(call, end.array, end.x, end.y, request.WidthInBytes, request.Height);
    }
    const CUdeviceptr start =
        end.type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(end.host) : end.device;
    return {pointer(start + end.y * end.pitch + end.x), end.pitch};
}

} // namespace

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        *address = reinterpret_cast<CUdeviceptr>(allocate_device(call, bytes));
    });
}

CUresult cuMemFree(CUdeviceptr address) {
    return entry(__func__, Role::release, [&](Call& call) { free_device(call, pointer(address)); });
}

CUresult cuMemHostAlloc(void** data, size_t bytes, unsigned /*flags*/) {
    return entry(__func__, Role::allocate,
                 [&](Call& call) { *data = allocate_pinned(call, bytes); });
}

CUresult cuMemFreeHost(void* data) {
    return entry(__func__, Role::release, [&](Call& call) { free_pinned(call, data); });
}

CUresult cuMemHostRegister(void* data, size_t bytes, unsigned /*flags*/) {
    return entry(__func__, Role::allocate, [&](Call& call) { register_host(call, data, bytes); });
}

CUresult cuMemHostUnregister(void* data) {
    return entry(__func__, Role::release, [&](Call& call) { unregister_host(call, data); });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        copy(call, stream, {.to = pointer(to), .from = pointer(from), .row_bytes = bytes});
    });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* request, CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        const CUDA_MEMCPY2D& r = *request;
        const End source{r.srcMemoryType, r.srcHost, r.srcDevice, r.srcArray,
                         r.srcXInBytes,   r.srcY,    r.srcPitch};
        const End target{r.dstMemoryType, r.dstHost, r.dstDevice, r.dstArray,
                         r.dstXInBytes,   r.dstY,    r.dstPitch};
        const Rows from = locate(call, source, r);
        const Rows to = locate(call, target, r);
        copy(call, stream,
             {to.data, to.pitch, from.data, from.pitch, r.WidthInBytes, r.Height,
              target.type == CU_MEMORYTYPE_DEVICE, source.type == CU_MEMORYTYPE_DEVICE});
    });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    return entry(__func__, Role::work,
                 [&](Call& call) { fill(call, stream, pointer(to), value, 1, count); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    return entry(__func__, Role::work,
                 [&](Call& call) { fill(call, stream, pointer(to), value, 4, count); });
}
