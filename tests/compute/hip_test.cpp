// Our declarations against the real hip_runtime_api.h, of whichever version is here.
#include "abi.hpp"
#include "compute/hip/api.hpp"

#include <gtest/gtest.h>

// Without the template overloads, each name is one function.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>

#include <vector>

using namespace transom::compute::hip;

PAIR_STRUCTS(MemoryHandleDesc, hipExternalMemoryHandleDesc);
PAIR_STRUCTS(BufferDesc, hipExternalMemoryBufferDesc);

TEST(HipDeclarations, Signatures) {
#define CHECK_FUNCTION(name, ...) EXPECT_TRUE(SIGNATURES_MATCH(name)) << #name;
    TRANSOM_HIP_FUNCTIONS(CHECK_FUNCTION)
}

TEST(HipDeclarations, Structs) {
    using Memory = hipExternalMemoryHandleDesc;
    using Buffer = hipExternalMemoryBufferDesc;
    constexpr std::size_t added_in_6 = HIP_VERSION_MAJOR < 6 ? 64 : 0;
    EXPECT_EQ(sizeof(MemoryHandleDesc), sizeof(Memory) + added_in_6);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, type, Memory, type);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, handle.fd, Memory, handle.fd);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, size, Memory, size);
    EXPECT_SAME_MEMBER(MemoryHandleDesc, flags, Memory, flags);
    EXPECT_EQ(sizeof(BufferDesc), sizeof(Buffer) + added_in_6);
    EXPECT_SAME_MEMBER(BufferDesc, offset, Buffer, offset);
    EXPECT_SAME_MEMBER(BufferDesc, size, Buffer, size);
    EXPECT_SAME_MEMBER(BufferDesc, flags, Buffer, flags);
}

TEST(HipDeclarations, Constants) {
    const std::pair<long, long> pairs[] = {
        {success, hipSuccess},
        {error_no_device, hipErrorNoDevice},
        {error_invalid_device, hipErrorInvalidDevice},
        {error_not_ready, hipErrorNotReady},
        {error_stream_capture_implicit, hipErrorStreamCaptureImplicit},
        {capture_status_none, hipStreamCaptureStatusNone},
        {capture_mode_relaxed, hipStreamCaptureModeRelaxed},
        {stream_non_blocking, hipStreamNonBlocking},
        {event_disable_timing, hipEventDisableTiming},
        {event_release_to_system, hipEventReleaseToSystem},
        {memcpy_default, hipMemcpyDefault},
        {memory_handle_opaque_fd, hipExternalMemoryHandleTypeOpaqueFd},
#ifdef hipExternalMemoryDedicated
        {external_memory_dedicated, hipExternalMemoryDedicated},
#endif
        {2, reinterpret_cast<long>(hipStreamPerThread)}};
    for (const auto& pair : pairs) {
        EXPECT_EQ(pair.first, pair.second) << "entry " << &pair - pairs;
    }
    EXPECT_EQ(std::vector(std::begin(fatal_errors), std::end(fatal_errors)),
              (std::vector<int>{hipErrorECCNotCorrectable, hipErrorIllegalAddress,
                                hipErrorLaunchTimeOut, hipErrorAssert, hipErrorLaunchFailure}));
}
