#pragma once

#include "interop/bridge/deletion_queue.hpp"
#include "interop/vulkan/external.hpp"

#include <cstdint>
#include <optional>

namespace transom::interop {

/// The semaphores that count a consumer's submissions: each signals both with its number.
struct ConsumerTimeline final : Resource {
    /// With an `importer`, that device's streams can wait for the submissions.
    ConsumerTimeline(const VulkanDevice& gpu, compute::Device* importer) : for_host(gpu, nullptr) {
        if (importer != nullptr) {
            for_streams.emplace(gpu, importer);
        }
    }

    /// The host has one of its own. Vulkan's validation layer learns nothing from a wait for an
    /// exported semaphore, and would take all that is freed after it to be in use still.
    Timeline for_host;
    std::optional<Timeline> for_streams;
    /// The highest value for which a stream waits. Guarded by the bridge's mutex.
    std::uint64_t awaited = 0;
};

} // namespace transom::interop
