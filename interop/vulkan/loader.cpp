#include "interop/vulkan/loader.hpp"

#include "base/library.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <optional>
#include <string>

namespace transom::interop {

// conda-forge's loader also looks for drivers in its own environment. Its driver needs a newer
// libstdc++ than the one that a process on RHEL has loaded.
const char* const vulkan_remedy =
    "install your GPU's Vulkan driver (an NVIDIA container needs NVIDIA_DRIVER_CAPABILITIES to "
    "include graphics, and libegl1 and libxext6), or one that draws on the CPU.\n"
    "  With root (dnf for apt-get on Red Hat): apt-get install mesa-vulkan-drivers\n"
    "  Without root: conda create -yp ~/vulkan -c conda-forge mesa-lavapipe libvulkan-loader && "
    "export LD_PRELOAD=~/vulkan/lib/libvulkan.so.1:~/vulkan/lib/libstdc++.so.6";

namespace {

/// If the file is no loader for Vulkan 1.3, `failure` gets the reason.
std::optional<VulkanLoader> open_loader(const char* file, std::string& failure) {
    const auto library = base::Library::open(file, failure);
    if (!library) {
        return std::nullopt;
    }
    VulkanLoader loader;
    const char* missing = nullptr;
    const auto find = [&](const char* name, auto& function) {
        missing = library->find(name, function) ? missing : name;
    };
#define TRANSOM_FIND(name) find(#name, loader.name);
    TRANSOM_VULKAN_FUNCTIONS(TRANSOM_FIND)
#undef TRANSOM_FIND
    if (missing != nullptr) {
        failure = fmt::format("{} is too old to have {}", file, missing);
        // GLFW asks for the loader by its name, and must get the next one.
        library->unload();
        return std::nullopt;
    }
    return loader;
}

VulkanLoader find_loader() {
    std::string failure;
    if (const auto system = open_loader("libvulkan.so.1", failure)) {
        return *system;
    }
    // dlopen replaces $ORIGIN with this library's folder.
    std::string ignored;
    if (const auto carried = open_loader("$ORIGIN/fallback/libvulkan.so.1", ignored)) {
        return *carried;
    }
    throw Error(fmt::format("no Vulkan 1.3 loader ({}), which comes with a driver; {}", failure,
                            vulkan_remedy));
}

} // namespace

const VulkanLoader& vulkan_loader() {
    static const VulkanLoader loader = find_loader();
    return loader;
}

} // namespace transom::interop
