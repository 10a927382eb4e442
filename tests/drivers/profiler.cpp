// Stands in for Nsight Systems' injection library and for ROCTX. It prints each range's two ends.
#include <atomic>
#include <cstdint>
#include <cstdio>

#if __has_include(<nvtx3/nvToolsExt.h>)
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#endif

namespace {

std::uint64_t start_range(const char* api, const char* name) {
    static std::atomic<std::uint64_t> last = 0;
    const std::uint64_t id = ++last;
    std::printf("%s start %ju %s\n", api, std::uintmax_t{id}, name);
    return id;
}

void stop_range(const char* api, std::uint64_t id) {
    std::printf("%s stop %ju\n", api, std::uintmax_t{id});
}

} // namespace

#pragma GCC visibility push(default)
// As vendors' libraries can, it imports a function that nothing defines, and never calls it.
extern "C" void rig_never_defined();
extern "C" void rig_never_called() {
    rig_never_defined();
}

// NOLINTBEGIN(readability-identifier-naming): the vendors' names
extern "C" std::uint64_t roctxRangeStartA(const char* name) {
    return start_range("roctx", name);
}

extern "C" void roctxRangeStop(std::uint64_t id) {
    stop_range("roctx", id);
}

// NVIDIA's own types and numbers, against which this checks the library's copies of them.
#ifdef NVTX_VERSION
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
    const auto* version =
        static_cast<const NvtxExportTableVersionInfo*>(get_table(NVTX_ETID_VERSIONINFO));
    const auto* callbacks =
        static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
    NvtxFunctionTable table = nullptr;
    unsigned size = 0;
    if (version->struct_size != sizeof *version || version->version != NVTX_VERSION ||
        callbacks->struct_size != sizeof *callbacks ||
        callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) == 0 ||
        size < NVTX_CBID_CORE2_SIZE ||
        callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) == 0 ||
        size < NVTX_CBID_CORE_SIZE) {
        return 0;
    }
    version->SetInjectionNvtxVersion(NVTX_VERSION);
    const nvtxRangeStartA_impl_fntype start = [](const char* name) {
        return start_range("nvtx", name);
    };
    const nvtxRangeEnd_impl_fntype end = [](nvtxRangeId_t id) { stop_range("nvtx", id); };
    *table[NVTX_CBID_CORE_RangeStartA] = reinterpret_cast<NvtxFunctionPointer>(start);
    *table[NVTX_CBID_CORE_RangeEnd] = reinterpret_cast<NvtxFunctionPointer>(end);
    return 1;
}
#endif
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
