// Each class declares its import before its mapping, so that the mapping is destroyed first.
#include "compute/cuda/imports.hpp"

#include "compute/cuda/context.hpp"

#include <deque>

namespace transom::compute::cuda {
namespace {

/// CUDA takes the descriptor over exactly when an import succeeds, and may close it at once. It is
/// released beforehand, so that the fork handler never acts on a number that has been reused.
template <class Desc>
Result import_descriptor(Result (*import)(Handle*, const Desc*), Handle* out, Desc desc,
                         base::FileDescriptor& descriptor) {
    desc.handle.fd = descriptor.release();
    const Result result = import(out, &desc);
    if (result != success) {
        descriptor.reset(desc.handle.fd);
    }
    return result;
}

using Import = UniqueHandle<Handle, &Api::cuDestroyExternalMemory>;

Import import_allocation(Handle context, ExportedMemory& memory) {
    MemoryHandleDesc desc = {};
    desc.type = memory_handle_opaque_fd;
    desc.size = memory.bytes;
    desc.flags = memory.dedicated ? external_memory_dedicated : 0;
    return {context, "import Vulkan memory", [&](Handle* out) {
                return import_descriptor(api().cuImportExternalMemory, out, desc, memory.handle);
            }};
}

class ImportedMemory final : public Memory {
public:
    ImportedMemory(Handle context, ExportedMemory& memory)
        : import_(import_allocation(context, memory)),
          mapping_(context, "map Vulkan memory", [&](Pointer* out) {
              const BufferDesc desc = {.offset = 0, .size = memory.bytes};
              return api().cuExternalMemoryGetMappedBuffer(out, import_.get(), &desc);
          }) {}

    [[nodiscard]] void* data() const noexcept override {
        return reinterpret_cast<void*>(mapping_.get());
    }

private:
    Import import_;
    UniqueHandle<Pointer, &Api::cuMemFree_v2> mapping_;
};

MipmappedArrayDesc describe(const ImageInfo& image) {
    const Scalar scalar = image.element.scalar;
    return {.offset = 0,
            .array = {.width = image.width,
                      .height = image.height,
                      .depth = 0,
                      .format = scalar == Scalar::u8    ? format_u8
                                : scalar == Scalar::u16 ? format_u16
                                : scalar == Scalar::f16 ? format_half
                                                        : format_float,
                      .channels = static_cast<unsigned>(image.element.components),
                      .flags = array_surface_load_store},
            .levels = image.levels};
}

class ImportedImage final : public Image {
public:
    ImportedImage(Handle context, ExportedMemory& memory, const ImageInfo& image)
        : import_(import_allocation(context, memory)),
          levels_(context, "map a Vulkan image", [&](Handle* out) {
              const MipmappedArrayDesc desc = describe(image);
              return api().cuExternalMemoryGetMappedMipmappedArray(out, import_.get(), &desc);
          }) {
        for (unsigned level = 0; level < image.levels; ++level) {
            surfaces_.emplace_back(context, "make a surface object", [&](unsigned long long* out) {
                ResourceDesc desc = {.type = resource_type_array};
                const Result found =
                    api().cuMipmappedArrayGetLevel(&desc.array, levels_.get(), level);
                return found != success ? found : api().cuSurfObjectCreate(out, &desc);
            });
        }
    }

    [[nodiscard]] std::uint64_t surface(unsigned level) const noexcept override {
        return surfaces_[level].get();
    }

private:
    Import import_;
    UniqueHandle<Handle, &Api::cuMipmappedArrayDestroy> levels_;
    std::deque<UniqueHandle<unsigned long long, &Api::cuSurfObjectDestroy>> surfaces_;
};

class ImportedTimeline final : public Timeline {
public:
    ImportedTimeline(Handle context, base::FileDescriptor& semaphore)
        : semaphore_(context, "import a Vulkan semaphore", [&](Handle* out) {
              SemaphoreHandleDesc desc = {};
              desc.type = semaphore_handle_timeline_fd;
              return import_descriptor(api().cuImportExternalSemaphore, out, desc, semaphore);
          }) {}

    void enqueue_signal(StreamHandle stream, std::uint64_t value) override {
        const ScopedContext current(semaphore_.context());
        const SemaphoreParams params = {.value = value};
        check(api().cuSignalExternalSemaphoresAsync(&semaphore_.get(), &params, 1, stream),
              "signal a semaphore");
    }

    void enqueue_wait(StreamHandle stream, std::uint64_t value) override {
        const ScopedContext current(semaphore_.context());
        const SemaphoreParams params = {.value = value};
        check(api().cuWaitExternalSemaphoresAsync(&semaphore_.get(), &params, 1, stream),
              "wait for a semaphore");
    }

private:
    UniqueHandle<Handle, &Api::cuDestroyExternalSemaphore> semaphore_;
};

} // namespace

std::unique_ptr<Memory> import_memory(Handle context, ExportedMemory& memory) {
    return std::make_unique<ImportedMemory>(context, memory);
}

std::unique_ptr<Image> import_image(Handle context, ExportedMemory& memory,
                                    const ImageInfo& image) {
    return std::make_unique<ImportedImage>(context, memory, image);
}

std::unique_ptr<Timeline> import_timeline(Handle context, base::FileDescriptor& semaphore) {
    return std::make_unique<ImportedTimeline>(context, semaphore);
}

} // namespace transom::compute::cuda
