// Each array is copied to the host in chunks, converted by NpyElement if NumPy needs other bytes,
// and passed to the sink, so saving needs little host memory. There are three cases: a contiguous
// array is read from start to end; a strided one is read a range of rows at a time and gathered
// into C order; and a texture is copied through a Vulkan buffer, a band of rows at a time.
#include "present/save/frame_writer.hpp"

#include "present/render/barriers.hpp"
#include "present/render/commands.hpp"
#include "present/save/npy.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

using interop::HeldFrame;

constexpr std::size_t chunk_bytes = 4 << 20;

class ArrayWriter {
public:
    ArrayWriter(HeldFrame& frame, std::size_t index, FileSink& sink,
                const HeldFrame::KeepWaiting& check_cancelled)
        : frame_(frame), index_(index), array_(frame.arrays()[index]),
          element_(array_.element, array_.layout), sink_(sink), check_cancelled_(check_cancelled) {}

    void write() {
        // The Python package names a layout after its array's role, which goes in the file's name.
        const bool has_part = array_.layout && !array_.layout->name.empty();
        sink_.begin_file(has_part ? array_.name + "." + array_.layout->name : array_.name);
        sink_.write(element_.header(array_.shape, array_.count));
        if (array_.image != VK_NULL_HANDLE) {
            write_image();
        } else if (array_.strides) {
            write_strided(*array_.strides);
        } else {
            write_in_order();
        }
        sink_.write(converted_);
    }

private:
    /// Copies these bytes of the array into `loaded_`.
    void load(std::size_t offset, std::size_t bytes) {
        loaded_.resize(bytes);
        const std::span all = std::as_writable_bytes(std::span(loaded_));
        for (std::size_t done = 0; done < bytes; done += chunk_bytes) {
            check_cancelled_();
            frame_.read(index_, offset + done,
                        all.subspan(done, std::min(chunk_bytes, bytes - done)));
        }
    }

    /// Converts one element into `converted_`, which goes to the sink whenever a chunk is full.
    void put(const char* element) {
        element_.append(element, converted_);
        if (converted_.size() >= chunk_bytes) {
            check_cancelled_();
            sink_.write(converted_);
            converted_.clear();
        }
    }

    void put_all(std::string_view elements) {
        if (element_.is_verbatim()) {
            sink_.write(elements);
            return;
        }
        for (std::size_t at = 0; at < elements.size(); at += array_.element.size) {
            put(&elements[at]);
        }
    }

    void write_in_order() {
        const std::size_t size = array_.element.size;
        const std::size_t at_once = std::max<std::size_t>(chunk_bytes / size, 1);
        for (std::size_t first = 0; first < array_.count; first += at_once) {
            load(first * size, std::min(at_once, array_.count - first) * size);
            put_all(loaded_);
        }
    }

    // If the rows do not overlap in memory, a chunk's worth is loaded at a time. In a transposed
    // array each row spans nearly all the memory, so that is loaded whole.
    void write_strided(const Strides& strides) {
        const Shape& shape = array_.shape;
        // The range of bytes that one row spans, from its first element. Strides can be negative.
        std::ptrdiff_t row_low = 0;
        auto row_high = static_cast<std::ptrdiff_t>(array_.element.size);
        for (std::size_t axis = 1; axis < shape.rank(); ++axis) {
            (strides[axis] < 0 ? row_low : row_high) +=
                strides[axis] * static_cast<std::ptrdiff_t>(shape[axis] - 1);
        }
        const std::size_t row = shape.size() / shape[0];
        const std::ptrdiff_t step = std::abs(strides[0]);
        const std::size_t at_once =
            step < row_high - row_low
                ? shape[0]
                : std::max<std::size_t>(chunk_bytes / static_cast<std::size_t>(step), 1);
        for (std::size_t top = 0; top * row < array_.count; top += at_once) {
            const std::size_t end = std::min(top + at_once, shape[0]);
            const std::ptrdiff_t first = strides[0] * static_cast<std::ptrdiff_t>(top);
            const std::ptrdiff_t last = strides[0] * static_cast<std::ptrdiff_t>(end - 1);
            const std::ptrdiff_t low = std::min(first, last) + row_low;
            load(static_cast<std::size_t>(static_cast<std::ptrdiff_t>(array_.origin) + low),
                 static_cast<std::size_t>(std::max(first, last) + row_high - low));
            put_strided(strides, first - low, std::min(end * row, array_.count) - top * row);
        }
    }

    /// Writes `count` elements in C order, starting with the row at `offset` in `loaded_`.
    void put_strided(const Strides& strides, std::ptrdiff_t offset, std::size_t count) {
        const std::size_t* extents = array_.shape.begin();
        std::array<std::size_t, 4> position = {};
        for (std::size_t done = 0; done < count; ++done) {
            put(loaded_.data() + offset);
            std::size_t axis = array_.shape.rank() - 1;
            for (; axis > 0 && ++position[axis] == extents[axis]; --axis) {
                offset -= strides[axis] * static_cast<std::ptrdiff_t>(extents[axis] - 1);
                position[axis] = 0;
            }
            offset += strides[axis];
        }
    }

    void write_image() {
        interop::VulkanDevice& gpu = frame_.gpu();
        const std::size_t pitch = array_.shape[1] * array_.element.size;
        const std::size_t at_once = std::min(chunk_bytes / pitch, array_.shape[0]);
        const interop::Buffer band = interop::make_buffer(
            gpu, at_once * pitch, VK_BUFFER_USAGE_TRANSFER_DST_BIT, interop::Placement::host);
        gpu.labels().name(band.handle.get(), "save: readback");
        Commands commands(gpu, false);
        for (std::size_t top = 0; top < array_.shape[0]; top += at_once) {
            const std::size_t rows = std::min(at_once, array_.shape[0] - top);
            frame_.read_image(index_, [&](std::span<const VkSemaphoreSubmitInfo> waits) {
                commands.begin();
                record_rows(commands, top, rows, band.handle.get());
                // Presenting to a window can hold the queue indefinitely, so keep checking for a
                // cancellation while waiting for it.
                std::unique_lock<interop::VulkanDevice::QueueMutex> queue;
                while (!queue) {
                    check_cancelled_();
                    queue = gpu.hold_queue(std::chrono::milliseconds(50));
                }
                commands.submit(waits);
                queue.unlock();
                commands.wait();
            });
            put_all({static_cast<const char*>(band.mapped), rows * pitch});
        }
    }

    /// Acquires the image from the compute API, copies these rows, and releases it again.
    void record_rows(VkCommandBuffer commands, std::size_t top, std::size_t rows,
                     VkBuffer to) const {
        VkImageMemoryBarrier2 handover = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT,
            .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
            .dstQueueFamilyIndex = frame_.gpu().queue_family(),
            .image = array_.image,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
        const VkDependencyInfo dependency = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                             .imageMemoryBarrierCount = 1,
                                             .pImageMemoryBarriers = &handover};
        vkCmdPipelineBarrier2(commands, &dependency);
        const VkBufferImageCopy region = {
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageOffset = {0, static_cast<std::int32_t>(top), 0},
            .imageExtent = {static_cast<std::uint32_t>(array_.shape[1]),
                            static_cast<std::uint32_t>(rows), 1}};
        vkCmdCopyImageToBuffer(commands, array_.image, VK_IMAGE_LAYOUT_GENERAL, to, 1, &region);
        barrier(commands, accesses::copying, accesses::host);
        std::swap(handover.srcQueueFamilyIndex, handover.dstQueueFamilyIndex);
        handover.dstAccessMask = VK_ACCESS_2_NONE;
        vkCmdPipelineBarrier2(commands, &dependency);
    }

    HeldFrame& frame_;
    const std::size_t index_;
    const HeldFrame::Array& array_;
    const NpyElement element_;
    FileSink& sink_;
    const HeldFrame::KeepWaiting& check_cancelled_;
    std::string loaded_;
    std::string converted_;
};

} // namespace

void write_frame(HeldFrame& frame, FileSink& sink, const HeldFrame::KeepWaiting& check_cancelled) {
    for (std::size_t index = 0; index < frame.arrays().size(); ++index) {
        ArrayWriter(frame, index, sink, check_cancelled).write();
    }
}

} // namespace transom::present
