// The part of the HIP runtime that Transom calls, from 5.2 on, declared without its headers.
// tests/compute checks every size, offset, constant and signature here against the real ones.
#pragma once

#include <cstddef>
#include <string_view>

namespace transom::compute::hip {

using Result = int;
using Handle = void*;

constexpr Result success = 0;
constexpr Result error_no_device = 100;
constexpr Result error_invalid_device = 101;
constexpr Result error_not_ready = 600;
constexpr Result error_stream_capture_implicit = 906;
/// After any of these, the device does no more work.
constexpr Result fatal_errors[] = {214, 700, 702, 710, 719};

constexpr int capture_status_none = 0;
constexpr int capture_mode_relaxed = 2;
constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_disable_timing = 2;
constexpr unsigned event_release_to_system = 0x80000000;
constexpr int memcpy_default = 4;
constexpr int memory_handle_opaque_fd = 1;
constexpr unsigned external_memory_dedicated = 1;

union ExternalHandle {
    int fd;
    void* win32[2];
};

// HIP 6 appended `reserved` to both descriptors, so its layout serves HIP 5 as well.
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

#define TRANSOM_HIP_FUNCTIONS(X)                                                                   \
    X(hipRuntimeGetVersion, Result, int*)                                                          \
    X(hipGetErrorName, const char*, Result)                                                        \
    X(hipGetLastError, Result, void)                                                               \
    X(hipGetDeviceCount, Result, int*)                                                             \
    X(hipGetDevice, Result, int*)                                                                  \
    X(hipSetDevice, Result, int)                                                                   \
    X(hipDeviceGetName, Result, char*, int, int)                                                   \
    X(hipDeviceGetPCIBusId, Result, char*, int, int)                                               \
    X(hipGetStreamDeviceId, int, Handle)                                                           \
    X(hipStreamCreateWithFlags, Result, Handle*, unsigned)                                         \
    X(hipStreamDestroy, Result, Handle)                                                            \
    X(hipStreamIsCapturing, Result, Handle, int*)                                                  \
    X(hipStreamWaitEvent, Result, Handle, Handle, unsigned)                                        \
    X(hipThreadExchangeStreamCaptureMode, Result, int*)                                            \
    X(hipEventCreateWithFlags, Result, Handle*, unsigned)                                          \
    X(hipEventRecord, Result, Handle, Handle)                                                      \
    X(hipEventQuery, Result, Handle)                                                               \
    X(hipEventDestroy, Result, Handle)                                                             \
    X(hipMalloc, Result, void**, std::size_t)                                                      \
    X(hipFree, Result, void*)                                                                      \
    X(hipHostRegister, Result, void*, std::size_t, unsigned)                                       \
    X(hipHostUnregister, Result, void*)                                                            \
    X(hipMemcpyAsync, Result, void*, const void*, std::size_t, int, Handle)                        \
    X(hipMemsetAsync, Result, void*, int, std::size_t, Handle)                                     \
    X(hipImportExternalMemory, Result, Handle*, const MemoryHandleDesc*)                           \
    X(hipExternalMemoryGetMappedBuffer, Result, void**, Handle, const BufferDesc*)                 \
    X(hipDestroyExternalMemory, Result, Handle)

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRANSOM_DECLARE(name, result, ...) result (*name)(__VA_ARGS__) = nullptr;
    TRANSOM_HIP_FUNCTIONS(TRANSOM_DECLARE) // NOLINT(modernize-redundant-void-arg)
#undef TRANSOM_DECLARE
};

/// Loads the runtime on first use.
const Api& api();

/// Whether `result` is success. Clears a failure from HIP's per-thread last error, where the
/// user's next hipGetLastError would take it for their kernel's.
bool succeeded(Result result) noexcept;

/// Throws unless `result` is success. `action` completes "HIP could not ...".
void check(Result result, std::string_view action);

} // namespace transom::compute::hip
