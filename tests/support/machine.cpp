// Every test program's main: loads the drivers of the chosen machine.
#include "support/machine.hpp"

#include "probe/queue.hpp"

#include <gtest/gtest.h>

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace support {
namespace {

using transom::Backend;
using transom::Transport;

constexpr int skipped = 77;
constexpr const char* rig_layer = "VK_LAYER_TRANSOM_rig";

std::string instance_layers(bool validates, bool is_rig) {
    return std::string(validates ? "VK_LAYER_KHRONOS_validation" : "") +
           (validates && is_rig ? ":" : "") + (is_rig ? rig_layer : "");
}

Machine& chosen() {
    static Machine instance;
    return instance;
}

void set(const char* name, const char* value) {
    if (value != nullptr) {
        setenv(name, value, 1);
    } else {
        unsetenv(name);
    }
}

/// The loader unloads drivers and layers with each instance. Loading them again is slow, and the
/// globals that they leave behind look like leaks of no library at all.
void keep_libraries_loaded() {
    std::vector<std::string> files;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
            return 0;
        },
        &files);
    for (const std::string& file : files) {
        dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

/// Returns an exit status, or zero to go on.
int load(const std::string& name) {
    const bool is_rig = !name.starts_with("real-");
    const std::string vendor = is_rig ? name : name.substr(5);
    chosen() = {name,
                vendor == "cuda"            ? Backend::cuda
                : vendor.starts_with("hip") ? Backend::hip
                                            : Backend::host,
                is_rig};
    const std::filesystem::path drivers =
        std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../test-drivers";
    for (const char* variable : {"TRANSOM_TRANSPORT", "TRANSOM_VIEW", "TRANSOM_ATTACH"}) {
        unsetenv(variable);
    }
    // The stand-in devices belong to no cluster job, so hide any job that the tests run in.
    for (const char* variable :
         {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
          "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}) {
        if (is_rig) {
            unsetenv(variable);
        }
    }
    // The loader orders layers by their folders, and validation must be above the rig's layer.
    const std::string folders =
        "/usr/share/vulkan/explicit_layer.d:" + (drivers / "validation").string() + ":" +
        (drivers / "layer").string();
    setenv("VK_LAYER_PATH", folders.c_str(), 1);
    setenv("VK_INSTANCE_LAYERS", instance_layers(is_validated(), is_rig).c_str(), 1);
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 1);
    if (is_rig) {
        setenv("NODEVICE_SELECT", "1", 1);
    }
    if (is_rig && name != "host") {
        const std::string file =
            name == "cuda" ? "libcuda.so.1" : "libamdhip64.so." + name.substr(3);
        if (dlopen((drivers / name / file).c_str(), RTLD_NOW) == nullptr) {
            std::fprintf(stderr, "no machine \"%s\": %s\n", name.c_str(), dlerror());
            return 2;
        }
    }
    try {
        const auto queue = probe::Queue::open(chosen().backend);
        // Use the simplest transport, so a driver that hangs on another fails only its tests.
        const transom::Bridge bridge(queue->stream(), {.transport = Transport::staged});
        keep_libraries_loaded();
        std::printf("machine %s: %s to %s\n", name.c_str(), bridge.compute_device_name().c_str(),
                    bridge.vulkan_device_name().c_str());
        if (std::getenv("TRANSOM_TEST_SKIP_LAVAPIPE") != nullptr &&
            bridge.vulkan_device_name().starts_with("llvmpipe")) {
            std::puts("Skipped, as the stand-ins run these tests on the same driver");
            return skipped;
        }
    } catch (const transom::Error& error) {
        const bool optional = !is_rig && chosen().backend != Backend::host;
        std::printf("%s: %s\n", optional ? "Skipped, as there is no such GPU here" : "Failed",
                    error.what());
        return optional ? skipped : 1;
    }
    return 0;
}

/// Each test would otherwise start a real GPU's context anew, which takes a good while. The driver
/// may also load its fill and copy kernels on first use, and wait for a stream that a Gate holds.
std::unique_ptr<probe::Queue> warm_context() {
    auto queue = probe::Queue::open(chosen().backend);
    const probe::Queue::Memory from = queue->allocate(64);
    const probe::Queue::Memory to = queue->allocate(64);
    queue->fill(from.get(), 0, 16);
    queue->copy(to.get(), from.get(), 64);
    queue->synchronize();
    return queue;
}

} // namespace

const Machine& machine() {
    return chosen();
}

std::vector<Transport> transports() {
    if (machine().backend == Backend::cuda) {
        return {Transport::shared, Transport::relayed, Transport::staged};
    }
    return {Transport::relayed, Transport::staged};
}

void* driver_function(const char* name) {
    for (const char* file :
         {"libcuda.so.1", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"}) {
        void* library = dlopen(file, RTLD_NOW | RTLD_NOLOAD);
        if (void* function = library != nullptr ? dlsym(library, name) : nullptr) {
            return function;
        }
    }
    std::fprintf(stderr, "the driver has no %s\n", name);
    std::abort();
}

Environment::Environment(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) {
        before_ = before;
    }
    set(name, value);
}

Environment::~Environment() {
    set(name_, before_ ? before_->c_str() : nullptr);
}

Environment without_validation() {
    return {"VK_INSTANCE_LAYERS", machine().is_rig ? rig_layer : nullptr};
}

bool is_validated() {
    return std::getenv("TRANSOM_TEST_UNVALIDATED") == nullptr;
}

} // namespace support

int main(int argc, char** argv) {
    constexpr std::string_view flag = "--machine=";
    std::string name = "host";
    for (int index = 1; index < argc; ++index) {
        if (std::string_view(argv[index]).starts_with(flag)) {
            name = argv[index] + flag.size();
        }
    }
    if (const int status = support::load(name); status != 0) {
        return status;
    }
    const auto context = support::machine().is_rig ? nullptr : support::warm_context();
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
