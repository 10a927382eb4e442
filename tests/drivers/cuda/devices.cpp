#include "drivers/cuda/entry.hpp"

#include <cstring>

using namespace rig::cuda;
using namespace rig::engine;

CUresult cuInit(unsigned flags) {
    return entry(__func__, Role::initialize,
                 [&](Call& call) { require(call, flags == 0, "flags must be 0"); });
}

CUresult cuDriverGetVersion(int* version) {
    return entry(__func__, Role::unconditional, [&](Call&) { *version = CUDA_VERSION; });
}

CUresult cuGetErrorName(CUresult error, const char** name) {
    const ErrorText* known = describe(static_cast<int>(error));
    *name = known != nullptr ? known->cuda_name : nullptr;
    return known != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
    const ErrorText* known = describe(static_cast<int>(error));
    *text = known != nullptr ? known->text : nullptr;
    return known != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int* count) {
    return entry(__func__, Role::query, [&](Call&) { *count = device_count(); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    return entry(__func__, Role::query, [&](Call&) {
        device_info(ordinal);
        *device = ordinal;
    });
}

CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
    return entry(__func__, Role::query,
                 [&](Call& call) { copy_text(call, device_info(device).name, name, capacity); });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
    return entry(__func__, Role::query, [&](Call&) {
        std::memcpy(uuid, device_info(device).uuid.data(), sizeof(CUuuid));
    });
}

CUresult cuDeviceGetPCIBusId(char* id, int capacity, CUdevice device) {
    return entry(__func__, Role::query, [&](Call& call) {
        copy_text(call, bus_id(device_info(device).pci), id, capacity);
    });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    return entry(__func__, Role::query, [&](Call& call) {
        const rig::ComputeDevice info = device_info(device);
        const std::map<CUdevice_attribute, std::uint32_t> known = {
            {CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED, info.timeline_semaphores},
            {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, info.pci.domain},
            {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, info.pci.bus},
            {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, info.pci.device},
            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
            {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 1},
            {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
            {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
            {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
            {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
        };
        require(call, known.contains(attribute), "the stand-in does not know this attribute");
        *value = static_cast<int>(known.at(attribute));
    });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    return entry(__func__, Role::query, [&](Call&) { *bytes = device_info(device).memory_bytes; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    return entry(__func__, Role::create, [&](Call& call) {
        *context = static_cast<CUcontext>(retain_context(call, device));
    });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return entry(__func__, Role::release, [&](Call& call) { release_context(call, device); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice /*device*/) {
    return entry(__func__, Role::query, [](Call& call) {
        require(call, false, "the primary context is shared with the program: never reset it",
                Status::not_permitted);
    });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
    return entry(__func__, Role::query,
                 [&](Call&) { *context = static_cast<CUcontext>(current_context()); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return entry(__func__, Role::query, [&](Call& call) { set_context(call, context); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
    return entry(__func__, Role::query, [&](Call& call) { *device = current_device(call); });
}

CUresult cuCtxPushCurrent(CUcontext context) {
    return entry(__func__, Role::query, [&](Call& call) { push_context(call, context); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    return entry(__func__, Role::release, [&](Call& call) {
        auto* popped = static_cast<CUcontext>(pop_context(call));
        if (context != nullptr) {
            *context = popped;
        }
    });
}

#if CUDA_VERSION >= 12040
// The stand-in has no multiprocessors to share out, so it ignores the resources.
CUresult cuGreenCtxCreate(CUgreenCtx* green, CUdevResourceDesc /*resources*/, CUdevice device,
                          unsigned flags) {
    return entry(__func__, Role::create, [&](Call& call) {
        require(call, flags == CU_GREEN_CTX_DEFAULT_STREAM, "the default stream flag is required");
        *green = static_cast<CUgreenCtx>(create_green_context(call, device));
    });
}

CUresult cuGreenCtxDestroy(CUgreenCtx green) {
    return entry(__func__, Role::release, [&](Call& call) { destroy_green_context(call, green); });
}

CUresult cuCtxFromGreenCtx(CUcontext* context, CUgreenCtx green) {
    return entry(__func__, Role::query,
                 [&](Call&) { *context = reinterpret_cast<CUcontext>(green); });
}
#endif

CUresult cuCtxSynchronize() {
    return entry(__func__, Role::work, synchronize_device);
}
