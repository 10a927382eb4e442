#include "drivers/cuda/entry.hpp"

#include <algorithm>

using namespace rig::cuda;
using namespace rig::engine;

namespace {

template <class Descriptor>
void check_reserved(Call& call, const Descriptor& descriptor) {
    require(call, std::ranges::all_of(descriptor.reserved, [](unsigned word) { return word == 0; }),
            "the reserved words are not zero");
}

rig::core::TexelFormat texel_format(const CUDA_ARRAY3D_DESCRIPTOR& array) {
    switch (array.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        return {array.NumChannels, 1, false};
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
        return {array.NumChannels, 2, false};
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
        return {array.NumChannels, 4, false};
    case CU_AD_FORMAT_HALF:
        return {array.NumChannels, 2, true};
    case CU_AD_FORMAT_FLOAT:
        return {array.NumChannels, 4, true};
    default:
        return {array.NumChannels, 0, false};
    }
}

} // namespace

CUresult cuImportExternalMemory(CUexternalMemory* memory,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC* request) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        check_reserved(call, *request);
        require(call, request->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
                "the handle type is not an opaque fd");
        require(call, request->flags <= CUDA_EXTERNAL_MEMORY_DEDICATED, "unknown flags");
        *memory = static_cast<CUexternalMemory>(
            import_memory(call, request->handle.fd, request->size, request->flags != 0));
    });
}

CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr* address, CUexternalMemory memory,
                                         const CUDA_EXTERNAL_MEMORY_BUFFER_DESC* request) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        check_reserved(call, *request);
        require(call, request->flags == 0, "flags must be 0");
        *address =
            reinterpret_cast<CUdeviceptr>(map_buffer(call, memory, request->offset, request->size));
    });
}

CUresult cuDestroyExternalMemory(CUexternalMemory memory) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_import(call, memory); });
}

CUresult cuImportExternalSemaphore(CUexternalSemaphore* semaphore,
                                   const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC* request) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        check_reserved(call, *request);
        require(call, request->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD,
                "a timeline must be imported as TIMELINE_SEMAPHORE_FD");
        require(call, request->flags == 0, "flags must be 0");
        *semaphore = static_cast<CUexternalSemaphore>(import_semaphore(call, request->handle.fd));
    });
}

CUresult cuSignalExternalSemaphoresAsync(const CUexternalSemaphore* semaphores,
                                         const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS* signals,
                                         unsigned count, CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        for (unsigned i = 0; i < count; ++i) {
            check_reserved(call, signals[i]);
            check_reserved(call, signals[i].params);
            signal_semaphore(call, stream, semaphores[i], signals[i].params.fence.value);
        }
    });
}

CUresult cuWaitExternalSemaphoresAsync(const CUexternalSemaphore* semaphores,
                                       const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS* waits,
                                       unsigned count, CUstream stream) {
    return entry(__func__, Role::work, [&](Call& call) {
        for (unsigned i = 0; i < count; ++i) {
            check_reserved(call, waits[i]);
            check_reserved(call, waits[i].params);
            wait_for_semaphore(call, stream, semaphores[i], waits[i].params.fence.value);
        }
    });
}

CUresult cuDestroyExternalSemaphore(CUexternalSemaphore semaphore) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_semaphore(call, semaphore); });
}

CUresult
cuExternalMemoryGetMappedMipmappedArray(CUmipmappedArray* array, CUexternalMemory memory,
                                        const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC* request) {
    return entry(__func__, Role::allocate, [&](Call& call) {
        check_reserved(call, *request);
        const CUDA_ARRAY3D_DESCRIPTOR& shape = request->arrayDesc;
        const ArrayRequest translated{
            .offset = request->offset,
            .width = shape.Width,
            .height = shape.Height,
            .depth = shape.Depth,
            .format = texel_format(shape),
            .levels = request->numLevels,
            .color_attachment = (shape.Flags & CUDA_ARRAY3D_COLOR_ATTACHMENT) != 0,
            .surface_access = (shape.Flags & CUDA_ARRAY3D_SURFACE_LDST) != 0,
        };
        *array = static_cast<CUmipmappedArray>(map_array(call, memory, translated));
    });
}

CUresult cuMipmappedArrayGetLevel(CUarray* level, CUmipmappedArray array, unsigned index) {
    return entry(__func__, Role::work, [&](Call& call) {
        *level = static_cast<CUarray>(array_level(call, array, index));
    });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_array(call, array); });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
    return entry(__func__, Role::create, [&](Call& call) {
        require(call, resource->resType == CU_RESOURCE_TYPE_ARRAY && resource->flags == 0,
                "a surface is made from an array, with no flags");
        *surface = reinterpret_cast<CUsurfObject>(create_surface(call, resource->res.array.hArray));
    });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
    return entry(__func__, Role::release,
                 [&](Call& call) { destroy_surface(call, pointer(surface)); });
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
    return entry(__func__, Role::work, [&](Call& call) {
        *resource = {};
        resource->resType = CU_RESOURCE_TYPE_ARRAY;
        resource->res.array.hArray = static_cast<CUarray>(surface_level(call, pointer(surface)));
    });
}
