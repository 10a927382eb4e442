#include "compute/cuda/api.hpp"

#include "base/library.hpp"
#include "compute/device.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::compute::cuda {
namespace {

Api load() {
    std::string failure;
    const auto library = base::Library::open_first({"libcuda.so.1"}, failure);
    if (!library) {
        throw Error(fmt::format("no NVIDIA driver ({}); install one, give the container the GPU, "
                                "or run on the CPU with the host back end",
                                failure));
    }
    Api loaded;
    const auto require = [&](const char* name, auto& function) {
        if (!library->find(name, function)) {
            throw Error(fmt::format(
                "the NVIDIA driver has no {}; update it to version 470 or later", name));
        }
    };
#define TRANSOM_LOAD(name, ...) require(#name, loaded.name);
    TRANSOM_CUDA_FUNCTIONS(TRANSOM_LOAD)
#undef TRANSOM_LOAD
    library->find("cuStreamGetId", loaded.cuStreamGetId);
    library->find("cuStreamGetGreenCtx", loaded.cuStreamGetGreenCtx);
    return loaded;
}

const char* advice_after(Result fatal_error) {
    switch (fatal_error) {
    case error_contained:
        return "the GPU had a hardware error or a bad access to a peer's memory, so look in dmesg "
               "and restart the process";
    case error_mps_client_terminated:
        return "the MPS server has ended this client, so restart the process";
    case error_external_device:
        return "a device that CUDA waited for, such as Vulkan's, has failed, so look in dmesg and "
               "restart the process";
    default:
        return "earlier work failed on the device, and compute-sanitizer shows where";
    }
}

} // namespace

const Api& api() {
    static const Api loaded = load();
    return loaded;
}

void check(Result result, std::string_view action) {
    if (result == success) {
        return;
    }
    const char* name = nullptr;
    const char* meaning = nullptr;
    const bool known = api().cuGetErrorName(result, &name) == success &&
                       api().cuGetErrorString(result, &meaning) == success;
    const std::string what = known
                                 ? fmt::format("CUDA could not {}: {} ({})", action, meaning, name)
                                 : fmt::format("CUDA could not {}: error {}", action, result);
    if (std::ranges::find(fatal_errors, result) != std::end(fatal_errors)) {
        throw Fault(what + "; " + advice_after(result));
    }
    throw Error(what);
}

} // namespace transom::compute::cuda
