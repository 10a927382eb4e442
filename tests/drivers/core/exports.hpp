// What the layer knows about each fd that Vulkan has exported, for the stand-ins to check an
// import against. An fd is recognised by the file behind it, so duplicates work too.
#pragma once

#include "drivers/control.hpp"

#include <atomic>

#pragma GCC visibility push(default)
namespace rig::core {

struct Export {
    virtual ~Export() = default;

    Uuid uuid = {};
    PciAddress pci;
    std::atomic<int> cuda_imports = 0;
};

struct TexelFormat {
    unsigned channels = 0;
    unsigned channel_bytes = 0;
    bool floating = false;

    bool operator==(const TexelFormat&) const = default;
};

struct ImageLayout {
    struct Level {
        std::size_t offset = 0;
        std::size_t pitch = 0;
    };

    Extent extent;
    TexelFormat format;
    bool color_attachment = false;
    std::vector<Level> levels;
};

struct ExportedMemory : Export {
    std::uint64_t bytes = 0;
    bool dedicated = false;
    bool device_local = false;
    /// Set when an image is bound.
    std::optional<ImageLayout> image;
};

/// The fd counts as a live object until it is closed.
void add_export(int fd, const std::shared_ptr<Export>& exported);

/// Null unless `fd` is open and was exported from an object that still exists.
std::shared_ptr<Export> find_export(int fd);

std::size_t open_exported_fds();
void forget_exported_fds();

} // namespace rig::core
#pragma GCC visibility pop
