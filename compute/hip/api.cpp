#include "compute/hip/api.hpp"

#include "base/library.hpp"
#include "compute/device.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::compute::hip {
namespace {

Api load() {
    std::string failure;
    const auto library =
        base::Library::open_first({"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                   "/opt/rocm/lib/libamdhip64.so", "libamdhip64.so"},
                                  failure);
    if (!library) {
        throw Error(fmt::format("no HIP runtime ({}); install ROCm 5.2 or later, or run on the CPU "
                                "with the host back end",
                                failure));
    }
    Api loaded;
    const auto require = [&](const char* name, auto& function) {
        if (!library->find(name, function)) {
            throw Error(fmt::format("the HIP runtime has no {}; install ROCm 5.2 or later", name));
        }
    };
#define TRANSOM_LOAD(name, ...) require(#name, loaded.name);
    TRANSOM_HIP_FUNCTIONS(TRANSOM_LOAD)
#undef TRANSOM_LOAD
    return loaded;
}

} // namespace

const Api& api() {
    static const Api loaded = load();
    return loaded;
}

bool succeeded(Result result) noexcept {
    if (result != success) {
        api().hipGetLastError();
    }
    return result == success;
}

void check(Result result, std::string_view action) {
    if (succeeded(result)) {
        return;
    }
    const std::string what =
        fmt::format("HIP could not {}: {}", action, api().hipGetErrorName(result));
    if (std::ranges::find(fatal_errors, result) != std::end(fatal_errors)) {
        throw Fault(what + "; earlier work failed on the device, and rocgdb shows where");
    }
    throw Error(what);
}

} // namespace transom::compute::hip
