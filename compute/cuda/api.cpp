#include "compute/cuda/api.hpp"

#include "compute/library.hpp"

#include <transom/error.hpp>

#include <fmt/core.h>

namespace transom::compute::cuda {
namespace {

Api load() {
    std::string failure;
    const auto library = Library::open({"libcuda.so.1"}, failure);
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
    return loaded;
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
    if (api().cuGetErrorName(result, &name) != success ||
        api().cuGetErrorString(result, &meaning) != success) {
        throw Error(fmt::format("CUDA could not {}: error {}", action, result));
    }
    throw Error(fmt::format("CUDA could not {}: {} ({})", action, meaning, name));
}

} // namespace transom::compute::cuda
