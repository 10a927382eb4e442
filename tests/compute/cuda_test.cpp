// Our declarations against the real cuda.h.
#include "abi.hpp"
#include "compute/cuda/api.hpp"

#include <cuda.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

using namespace transom::compute::cuda;

PAIR_STRUCTS(DeviceUuid, CUuuid);
PAIR_STRUCTS(MemoryHandleDesc, CUDA_EXTERNAL_MEMORY_HANDLE_DESC);
PAIR_STRUCTS(BufferDesc, CUDA_EXTERNAL_MEMORY_BUFFER_DESC);
PAIR_STRUCTS(MipmappedArrayDesc, CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC);
PAIR_STRUCTS(ResourceDesc, CUDA_RESOURCE_DESC);
PAIR_STRUCTS(SemaphoreHandleDesc, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC);

using Signal = CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS;
using Wait = CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS;
template <>
constexpr bool passing::alike<SemaphoreParams, Signal>() {
    return true;
}
template <>
constexpr bool passing::alike<SemaphoreParams, Wait>() {
    return true;
}

#define AS_TEXT(name) #name

TEST(CudaDeclarations, Signatures) {
    // The header turns a name into that of its current version, which must be the one we load.
#define CHECK_FUNCTION(name, ...)                                                                  \
    EXPECT_TRUE(SIGNATURES_MATCH(name)) << #name;                                                  \
    EXPECT_STREQ(#name, AS_TEXT(name));
    TRANSOM_CUDA_FUNCTIONS(CHECK_FUNCTION)
    CHECK_FUNCTION(cuStreamGetId, optional)
#if CUDA_VERSION >= 12040
    CHECK_FUNCTION(cuStreamGetGreenCtx, optional)
#endif
}

TEST(CudaDeclarations, AWrongSignatureIsNoticed) {
    using Real = decltype(&::cuMemAlloc_v2);
    EXPECT_FALSE(passing::same_signature(std::add_pointer_t<int(Pointer*, int)>{}, Real{}));
    EXPECT_FALSE(passing::same_signature(std::add_pointer_t<int(int*, std::size_t)>{}, Real{}));
    EXPECT_FALSE(passing::same_signature(std::add_pointer_t<int(Pointer*)>{}, Real{}));
}

TEST(CudaDeclarations, MemoryStructs) {
    using Memory = CUDA_EXTERNAL_MEMORY_HANDLE_DESC;
    EXPECT_EQ(sizeof(MemoryHandleDesc), sizeof(Memory));
    EXPECT_SAME_MEMBER(MemoryHandleDesc, type, Memory, type);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, handle.fd, Memory, handle.fd);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, size, Memory, size);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, flags, Memory, flags);
    using Buffer = CUDA_EXTERNAL_MEMORY_BUFFER_DESC;
    EXPECT_EQ(sizeof(BufferDesc), sizeof(Buffer));
    EXPECT_SAME_MEMBER(BufferDesc, offset, Buffer, offset);
    EXPECT_SAME_MEMBER(BufferDesc, size, Buffer, size);
    EXPECT_SAME_MEMBER(BufferDesc, flags, Buffer, flags);
    using Levels = CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC;
    EXPECT_EQ(sizeof(MipmappedArrayDesc), sizeof(Levels));
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, offset, Levels, offset);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, array.width, Levels, arrayDesc.Width);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, array.height, Levels, arrayDesc.Height);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, array.depth, Levels, arrayDesc.Depth);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, array.format, Levels, arrayDesc.Format);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, array.channels, Levels, arrayDesc.NumChannels);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, array.flags, Levels, arrayDesc.Flags);
    EXPECT_SAME_MEMBER(MipmappedArrayDesc, levels, Levels, numLevels);
    EXPECT_EQ(sizeof(ResourceDesc), sizeof(CUDA_RESOURCE_DESC));
    EXPECT_SAME_MEMBER(ResourceDesc, type, CUDA_RESOURCE_DESC, resType);
    EXPECT_EQ(offsetof(ResourceDesc, array), offsetof(CUDA_RESOURCE_DESC, res.array.hArray));
    EXPECT_SAME_MEMBER(ResourceDesc, flags, CUDA_RESOURCE_DESC, flags);
    EXPECT_EQ(sizeof(DeviceUuid), sizeof(CUuuid));
}

TEST(CudaDeclarations, SemaphoreStructs) {
    using Semaphore = CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC;
    EXPECT_EQ(sizeof(SemaphoreHandleDesc), sizeof(Semaphore));
    EXPECT_SAME_MEMBER(SemaphoreHandleDesc, type, Semaphore, type);
    EXPECT_SAME_MEMBER(SemaphoreHandleDesc, handle.fd, Semaphore, handle.fd);
    EXPECT_SAME_MEMBER(SemaphoreHandleDesc, flags, Semaphore, flags);
    EXPECT_EQ(sizeof(SemaphoreParams), sizeof(Signal));
    EXPECT_SAME_MEMBER(SemaphoreParams, value, Signal, params.fence.value);
    EXPECT_SAME_MEMBER(SemaphoreParams, flags, Signal, flags);
    EXPECT_EQ(sizeof(SemaphoreParams), sizeof(Wait));
    EXPECT_SAME_MEMBER(SemaphoreParams, value, Wait, params.fence.value);
    EXPECT_SAME_MEMBER(SemaphoreParams, flags, Wait, flags);
}

TEST(CudaDeclarations, Constants) {
    const std::pair<long, long> pairs[] = {
        {success, CUDA_SUCCESS},
        {error_no_device, CUDA_ERROR_NO_DEVICE},
#if CUDA_VERSION >= 13000
        {error_contained, CUDA_ERROR_CONTAINED},
#endif
        {error_mps_client_terminated, CUDA_ERROR_MPS_CLIENT_TERMINATED},
        {error_external_device, CUDA_ERROR_EXTERNAL_DEVICE},
        {error_stream_capture_implicit, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT},
        {attribute_timeline_semaphore_interop,
         CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED},
        {capture_status_none, CU_STREAM_CAPTURE_STATUS_NONE},
        {capture_mode_relaxed, CU_STREAM_CAPTURE_MODE_RELAXED},
        {stream_non_blocking, CU_STREAM_NON_BLOCKING},
        {event_blocking_sync, CU_EVENT_BLOCKING_SYNC},
        {event_disable_timing, CU_EVENT_DISABLE_TIMING},
        {memory_handle_opaque_fd, CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD},
        {external_memory_dedicated, CUDA_EXTERNAL_MEMORY_DEDICATED},
        {semaphore_handle_timeline_fd, CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD},
        {format_u8, CU_AD_FORMAT_UNSIGNED_INT8},
        {format_u16, CU_AD_FORMAT_UNSIGNED_INT16},
        {format_half, CU_AD_FORMAT_HALF},
        {format_float, CU_AD_FORMAT_FLOAT},
        {array_surface_load_store, CUDA_ARRAY3D_SURFACE_LDST},
        {resource_type_array, CU_RESOURCE_TYPE_ARRAY},
        {1, reinterpret_cast<long>(CU_STREAM_LEGACY)},
        {2, reinterpret_cast<long>(CU_STREAM_PER_THREAD)}
    };
    for (const auto& pair : pairs) {
        EXPECT_EQ(pair.first, pair.second) << "entry " << &pair - pairs;
    }
#if CUDA_VERSION >= 13000
    constexpr int tensor_memory_leak = CUDA_ERROR_TENSOR_MEMORY_LEAK;
#else
    constexpr int tensor_memory_leak = 721;
#endif
    EXPECT_EQ(
        std::vector(std::begin(fatal_errors), std::end(fatal_errors)),
        (std::vector<int>{CUDA_ERROR_ECC_UNCORRECTABLE, error_contained, CUDA_ERROR_ILLEGAL_ADDRESS,
                          CUDA_ERROR_LAUNCH_TIMEOUT, CUDA_ERROR_ASSERT,
                          CUDA_ERROR_HARDWARE_STACK_ERROR, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                          CUDA_ERROR_MISALIGNED_ADDRESS, CUDA_ERROR_INVALID_ADDRESS_SPACE,
                          CUDA_ERROR_INVALID_PC, CUDA_ERROR_LAUNCH_FAILED, tensor_memory_leak,
                          CUDA_ERROR_MPS_CLIENT_TERMINATED, CUDA_ERROR_EXTERNAL_DEVICE}));
}
