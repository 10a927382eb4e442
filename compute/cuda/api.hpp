// The part of the CUDA driver API that Transom calls, declared without cuda.h.
// tests/compute checks every size, offset, constant and signature here against the real header.
#pragma once

#include <cstddef>
#include <string_view>

namespace transom::compute::cuda {

using Result = int;
using Pointer = unsigned long long;
using Handle = void*;

constexpr Result success = 0;
constexpr Result error_no_device = 100;
constexpr Result error_contained = 226;
constexpr Result error_mps_client_terminated = 810;
constexpr Result error_stream_capture_implicit = 906;
constexpr Result error_external_device = 911;
/// After any of these, every call on the context fails.
constexpr Result fatal_errors[] = {214, 226, 700, 702, 710, 714, 715,
                                   716, 717, 718, 719, 721, 810, 911};

constexpr int attribute_timeline_semaphore_interop = 114;
constexpr int capture_status_none = 0;
constexpr int capture_mode_relaxed = 2;
constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_blocking_sync = 1;
constexpr unsigned event_disable_timing = 2;
constexpr int memory_handle_opaque_fd = 1;
constexpr unsigned external_memory_dedicated = 1;
constexpr int semaphore_handle_timeline_fd = 9;
constexpr int format_u8 = 0x01;
constexpr int format_u16 = 0x02;
constexpr int format_half = 0x10;
constexpr int format_float = 0x20;
constexpr unsigned array_surface_load_store = 2;
constexpr int resource_type_array = 0;

struct DeviceUuid {
    char bytes[16];
};

union ExternalHandle {
    int fd;
    void* win32[2];
};

struct MemoryHandleDesc {
    int type;
    ExternalHandle handle;
    unsigned long long size;
    unsigned flags;
    unsigned reserved[16];
};

struct BufferDesc {
    unsigned long long offset;
    unsigned long long size;
    unsigned flags;
    unsigned reserved[16];
};

struct ArrayDesc {
    std::size_t width;
    std::size_t height;
    std::size_t depth;
    int format;
    unsigned channels;
    unsigned flags;
};

struct MipmappedArrayDesc {
    unsigned long long offset;
    ArrayDesc array;
    unsigned levels;
    unsigned reserved[16];
};

struct ResourceDesc {
    int type;
    Handle array;
    int other_kinds[30];
    unsigned flags;
};

struct SemaphoreHandleDesc {
    int type;
    ExternalHandle handle;
    unsigned flags;
    unsigned reserved[16];
};

/// For timelines, the parameters of a signal and of a wait are laid out alike.
struct SemaphoreParams {
    unsigned long long value;
    unsigned other_kinds[16];
    unsigned flags;
    unsigned reserved[16];
};

// Each name pins its symbol's version.
#define TRANSOM_CUDA_FUNCTIONS(X)                                                                  \
    X(cuInit, unsigned)                                                                            \
    X(cuDriverGetVersion, int*)                                                                    \
    X(cuGetErrorName, Result, const char**)                                                        \
    X(cuGetErrorString, Result, const char**)                                                      \
    X(cuDeviceGetCount, int*)                                                                      \
    X(cuDeviceGet, int*, int)                                                                      \
    X(cuDeviceGetName, char*, int, int)                                                            \
    X(cuDeviceGetUuid_v2, DeviceUuid*, int)                                                        \
    X(cuDeviceGetAttribute, int*, int, int)                                                        \
    X(cuDevicePrimaryCtxRetain, Handle*, int)                                                      \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                           \
    X(cuCtxGetCurrent, Handle*)                                                                    \
    X(cuCtxGetDevice, int*)                                                                        \
    X(cuCtxPushCurrent_v2, Handle)                                                                 \
    X(cuCtxPopCurrent_v2, Handle*)                                                                 \
    X(cuStreamGetCtx, Handle, Handle*)                                                             \
    X(cuStreamCreate, Handle*, unsigned)                                                           \
    X(cuStreamDestroy_v2, Handle)                                                                  \
    X(cuStreamIsCapturing, Handle, int*)                                                           \
    X(cuStreamWaitEvent, Handle, Handle, unsigned)                                                 \
    X(cuThreadExchangeStreamCaptureMode, int*)                                                     \
    X(cuEventCreate, Handle*, unsigned)                                                            \
    X(cuEventRecord, Handle, Handle)                                                               \
    X(cuEventSynchronize, Handle)                                                                  \
    X(cuEventDestroy_v2, Handle)                                                                   \
    X(cuMemAlloc_v2, Pointer*, std::size_t)                                                        \
    X(cuMemFree_v2, Pointer)                                                                       \
    X(cuMemHostRegister_v2, void*, std::size_t, unsigned)                                          \
    X(cuMemHostUnregister, void*)                                                                  \
    X(cuMemcpyAsync, Pointer, Pointer, std::size_t, Handle)                                        \
    X(cuMemsetD8Async, Pointer, unsigned char, std::size_t, Handle)                                \
    X(cuImportExternalMemory, Handle*, const MemoryHandleDesc*)                                    \
    X(cuExternalMemoryGetMappedBuffer, Pointer*, Handle, const BufferDesc*)                        \
    X(cuExternalMemoryGetMappedMipmappedArray, Handle*, Handle, const MipmappedArrayDesc*)         \
    X(cuDestroyExternalMemory, Handle)                                                             \
    X(cuMipmappedArrayGetLevel, Handle*, Handle, unsigned)                                         \
    X(cuMipmappedArrayDestroy, Handle)                                                             \
    X(cuSurfObjectCreate, unsigned long long*, const ResourceDesc*)                                \
    X(cuSurfObjectDestroy, unsigned long long)                                                     \
    X(cuImportExternalSemaphore, Handle*, const SemaphoreHandleDesc*)                              \
    X(cuSignalExternalSemaphoresAsync, const Handle*, const SemaphoreParams*, unsigned, Handle)    \
    X(cuWaitExternalSemaphoresAsync, const Handle*, const SemaphoreParams*, unsigned, Handle)      \
    X(cuDestroyExternalSemaphore, Handle)

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRANSOM_DECLARE(name, ...) Result (*name)(__VA_ARGS__) = nullptr;
    TRANSOM_CUDA_FUNCTIONS(TRANSOM_DECLARE)
#undef TRANSOM_DECLARE
    /// Null before CUDA 12.
    Result (*cuStreamGetId)(Handle, unsigned long long*) = nullptr;
    /// Null in a driver that has no green contexts.
    Result (*cuStreamGetGreenCtx)(Handle, Handle*) = nullptr;
};

/// Loads the driver on first use.
const Api& api();

/// Throws unless `result` is success. `action` completes "CUDA could not ...".
void check(Result result, std::string_view action);

} // namespace transom::compute::cuda
