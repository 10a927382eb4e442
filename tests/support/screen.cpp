#include "support/screen.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace support {
namespace {

/// Calls `visit(level, extent, bytes)` for each level.
template <class Visit>
void for_each_level(const transom::AnyArray& texture, Visit visit) {
    const transom::Shape shape = texture.shape();
    for (std::uint32_t level = 0; level < texture.levels(); ++level) {
        const VkExtent3D extent = {std::max(static_cast<std::uint32_t>(shape[1]) >> level, 1U),
                                   std::max(static_cast<std::uint32_t>(shape[0]) >> level, 1U), 1};
        visit(level, extent, texture.element().size * extent.width * extent.height);
    }
}

std::size_t padded(std::size_t bytes) {
    return (bytes + 15) / 16 * 16;
}

probe::Context context_of(transom::interop::VulkanDevice& gpu) {
    return {gpu.physical(), gpu.device(), gpu.queue_family(),
            [&gpu](const VkSubmitInfo2& work, VkFence fence) { gpu.submit(work, fence); }};
}

} // namespace

bool Shot::is_busy() const {
    return std::ranges::any_of(items, [](const Item& item) { return item.leased.busy; });
}

std::int64_t Shot::uniform(std::size_t index) const {
    const Words& words = items.at(index).words;
    const bool same = !words.empty() && std::ranges::count(words, words[0]) == std::ssize(words);
    return same ? std::int64_t{words[0]} : -1;
}

void Reader::submit(transom::vulkan::Lease lease, const std::vector<transom::AnyArray>& arrays) {
    VkCommandBuffer commands = commands_.begin();
    shot_ = {.frame = lease.frame()};
    std::size_t total = 16;
    for (const transom::AnyArray& array : arrays) {
        const transom::vulkan::Leased leased = lease.get(array);
        std::size_t bytes = array.levels() == 0 ? leased.bytes : 0;
        for_each_level(array, [&](auto, auto, std::size_t level) { bytes += level; });
        shot_.items.push_back({leased, Words(leased.busy ? 0 : (bytes + 3) / 4)});
        total += padded(bytes);
    }
    if (room_.bytes < total) {
        room_ = context_.make_buffer(total, true);
    }
    lease.record_acquire(commands);
    std::size_t start = 0;
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        const auto& [leased, words] = shot_.items[index];
        std::size_t offset = start;
        if (leased.image != VK_NULL_HANDLE) {
            for_each_level(arrays[index], [&, &from = leased](auto level, auto extent, auto bytes) {
                const VkBufferImageCopy region = {
                    .bufferOffset = std::exchange(offset, offset + bytes),
                    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                    .imageExtent = extent};
                vkCmdCopyImageToBuffer(commands, from.image, from.layout, room_.handle.get(), 1,
                                       &region);
            });
        } else if (leased && leased.bytes > 0) {
            const VkBufferCopy region = {0, start, leased.bytes};
            vkCmdCopyBuffer(commands, leased.buffer, room_.handle.get(), 1, &region);
        }
        start += padded(4 * words.size());
    }
    probe::barrier(commands);
    commands_.submit(lease);
}

Shot Reader::finish() {
    commands_.wait();
    const char* from = static_cast<const char*>(room_.mapped);
    for (auto& [leased, words] : shot_.items) {
        if (leased && !words.empty()) {
            std::memcpy(words.data(), from, 4 * words.size());
        }
        from += padded(4 * words.size());
    }
    return std::move(shot_);
}

Screen::Screen(const transom::Bridge& bridge, std::vector<transom::AnyArray> arrays)
    : subscription_(bridge), arrays_(std::move(arrays)), reader_(context_of(subscription_.gpu())) {
    for (const transom::AnyArray& array : arrays_) {
        subscription_.watch(array);
    }
}

Screen::~Screen() {
    stop();
    for (const transom::AnyArray& array : arrays_) {
        subscription_.unwatch(array);
    }
}

Shot Screen::read(transom::vulkan::Lease lease) {
    try {
        reader_.submit(std::move(lease), arrays_);
        Shot shot = reader_.finish();
        subscription_.check();
        return shot;
    } catch (const transom::Error& error) {
        // The probe's errors do not say whether the device was lost. The `wait` finds that out.
        subscription_.report(error);
        subscription_.wait({});
        throw;
    }
}

Shot Screen::show(std::uint64_t frame) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    do {
        if (Shot shot = read(); shot.frame >= frame && !shot.is_busy()) {
            return shot;
        }
    } while (subscription_.wait(deadline) || std::chrono::steady_clock::now() < deadline);
    throw std::runtime_error("frame " + std::to_string(frame) + " was never shown");
}

void Screen::start(std::function<void(const Shot&)> look) {
    stopping_ = false;
    thread_ = std::thread([this, look = std::move(look)] {
        try {
            while (!stopping_) {
                if (!subscription_.wait()) {
                    continue;
                }
                if (const Shot shot = read(); !shot.is_busy()) {
                    look(shot);
                    last_seen_ = shot.frame;
                }
            }
        } catch (const transom::Error& error) {
            error_ = error.what();
            subscription_.set_active(false);
            failed_ = true;
        }
    });
}

std::string Screen::stop() {
    if (thread_.joinable()) {
        stopping_ = true;
        subscription_.wake();
        thread_.join();
    }
    return error_;
}

} // namespace support
