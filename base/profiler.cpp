#include "base/profiler.hpp"

#include "base/library.hpp"

#include <array>
#include <cstdlib>

namespace transom::base {
namespace {

/// The two calls have the same types in NVTX and ROCTX.
struct RangeFunctions {
    std::uint64_t (*start)(const char*) = nullptr;
    void (*stop)(std::uint64_t) = nullptr;

    explicit operator bool() const noexcept { return start != nullptr && stop != nullptr; }
};

// NVTX has no library to find since version 3. A profiler names its own in NVTX_INJECTION64_PATH,
// and each user of NVTX loads that and hands it tables of function pointers to fill in. The numbers
// and structs here are those of nvtxTypes.h, which are fixed, and are declared again so that no
// CUDA toolkit is needed to build.
namespace nvtx {

using Function = void (*)();

constexpr std::uint32_t callbacks_table = 1;
constexpr std::uint32_t version_table = 3;
constexpr int core_module = 1;
constexpr int last_module = 6;
constexpr std::size_t range_start_a = 5;
constexpr std::size_t range_end = 7;
/// More than any module has.
constexpr unsigned functions_in_module = 32;

/// What the profiler has filled in, by module and by function.
std::array<std::array<Function, functions_in_module>, last_module + 1> functions;
/// The address of each. A table starts and ends with a null.
std::array<std::array<Function*, functions_in_module + 1>, last_module + 1> tables;

int get_module_table(int module, Function*** table, unsigned* size) {
    if (module < core_module || module > last_module) {
        return 0;
    }
    const auto index = static_cast<std::size_t>(module);
    for (std::size_t id = 1; id < functions_in_module; ++id) {
        tables[index][id] = &functions[index][id];
    }
    if (table != nullptr) {
        *table = tables[index].data();
    }
    if (size != nullptr) {
        *size = functions_in_module;
    }
    return 1;
}

const void* get_export_table(std::uint32_t id) {
    static constexpr struct Callbacks {
        std::size_t size = sizeof(Callbacks);
        decltype(&get_module_table) get = get_module_table;
    } callbacks;
    static constexpr struct Version {
        std::size_t size = sizeof(Version);
        std::uint32_t version = 3;
        std::uint32_t reserved = 0;
        void (*set_profilers_version)(std::uint32_t) = [](std::uint32_t) {};
    } version;
    return id == callbacks_table ? static_cast<const void*>(&callbacks)
           : id == version_table ? &version
                                 : nullptr;
}

RangeFunctions attach() {
    const char* path = secure_getenv("NVTX_INJECTION64_PATH");
    std::string failure;
    const auto profiler =
        path != nullptr ? Library::open(path, failure, Library::Binding::lazy) : std::nullopt;
    int (*initialize)(decltype(&get_export_table)) = nullptr;
    if (!profiler || !profiler->find("InitializeInjectionNvtx2", initialize) ||
        initialize(get_export_table) == 0) {
        return {};
    }
    const auto& core = functions[core_module];
    return {reinterpret_cast<decltype(RangeFunctions::start)>(core[range_start_a]),
            reinterpret_cast<decltype(RangeFunctions::stop)>(core[range_end])};
}

} // namespace nvtx

/// `rocprofv3 --marker-trace` preloads the first. The second is ROCm's older library.
RangeFunctions find_roctx() {
    RangeFunctions found;
    if (const auto library =
            Library::find_loaded({"librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0",
                                  "libroctx64.so.4"})) {
        library->find("roctxRangeStartA", found.start);
        library->find("roctxRangeStop", found.stop);
    }
    return found;
}

struct Profilers {
    RangeFunctions nvtx = nvtx::attach();
    RangeFunctions roctx = find_roctx();
};

const Profilers& profilers() {
    static const Profilers found;
    return found;
}

} // namespace

bool has_nvtx_profiler() noexcept {
    return static_cast<bool>(profilers().nvtx);
}

void ProfilerRange::begin(const char* name) noexcept {
    const auto& [nvtx, roctx] = profilers();
    nvtx_id_ = nvtx ? nvtx.start(name) : 0;
    roctx_id_ = roctx ? roctx.start(name) : 0;
    is_open_ = nvtx || roctx;
}

void ProfilerRange::close() noexcept {
    const auto& [nvtx, roctx] = profilers();
    if (nvtx) {
        nvtx.stop(nvtx_id_);
    }
    if (roctx) {
        roctx.stop(roctx_id_);
    }
    is_open_ = false;
}

} // namespace transom::base
