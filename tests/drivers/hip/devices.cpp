#include "drivers/hip/entry.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

using namespace rig::engine;
using namespace rig::hip;

hipError_t hipInit(unsigned flags) {
    return entry(__func__, Role::initialize,
                 [&](Call& call) { require(call, flags == 0, "flags must be 0"); });
}

hipError_t hipRuntimeGetVersion(int* version) {
    return entry(__func__, Role::unconditional,
                 [&](Call&) { *version = api == Api::hip6 ? 60'342'134 : 50'221'153; });
}

const char* hipGetErrorName(hipError_t error) {
    const ErrorText* known = describe(static_cast<int>(error));
    return known != nullptr ? known->hip_name : "hipErrorUnknown";
}

const char* hipGetErrorString(hipError_t error) {
    if (api == Api::hip5) {
        return hipGetErrorName(error);
    }
    const ErrorText* known = describe(static_cast<int>(error));
    return known != nullptr ? known->text : "unknown error";
}

hipError_t hipGetLastError() {
    rig::core::enter(__func__);
    return std::exchange(last_error(), hipSuccess);
}

hipError_t hipPeekAtLastError() {
    rig::core::enter(__func__);
    return last_error();
}

hipError_t hipGetDeviceCount(int* count) {
    *count = 0;
    return entry(__func__, Role::initialize, [&](Call&) { *count = device_count(); });
}

hipError_t hipGetDevice(int* device) {
    return entry(__func__, Role::query, [&](Call& call) { *device = current_device(call); });
}

hipError_t hipSetDevice(int device) {
    return entry(__func__, Role::query, [&](Call&) { set_device(device); });
}

hipError_t hipDeviceGetName(char* name, int capacity, hipDevice_t device) {
    return entry(__func__, Role::query,
                 [&](Call& call) { copy_text(call, device_info(device).name, name, capacity); });
}

hipError_t hipDeviceGetPCIBusId(char* id, int capacity, int device) {
    return entry(__func__, Role::query, [&](Call& call) {
        copy_text(call, bus_id(device_info(device).pci), id, capacity);
    });
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device) {
    return entry(__func__, Role::query, [&](Call&) {
        // Sixteen hexadecimal digits that have nothing to do with Vulkan's UUID.
        const auto serial = fmt::format("a3d0{:012x}", device_info(device).pci.bus);
        std::memcpy(uuid, serial.data(), sizeof(hipUUID));
    });
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
    return entry(__func__, Role::query, [&](Call&) { *bytes = device_info(device).memory_bytes; });
}

hipError_t hipDeviceSynchronize() {
    return entry(__func__, Role::work, synchronize_device);
}
