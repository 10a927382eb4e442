// CUDA arrays that alias an exported VkImage. lavapipe lays even optimal images out in rows.
#include "drivers/engine/state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rig::engine {
namespace {

struct Level : Object {
    std::shared_ptr<Block> block;
    core::ImageLayout::Level layout;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
    bool surface_access = false;
    int surfaces = 0;
};

struct MipmappedArray : Object {
    std::shared_ptr<Block> block;
    std::vector<Handle> levels;
};

struct Surface : Object {
    Handle handle = nullptr;
    std::shared_ptr<Level> level;
};

void check_request(Call& call, const ArrayRequest& request, const core::ImageLayout& image) {
    require(call, request.width == image.extent.width && request.height == image.extent.height,
            fmt::format("extent {}x{} is not the image's, {}x{}", request.width, request.height,
                        image.extent.width, image.extent.height));
    require(call, request.depth == 0, "a 2D array has depth 0");
    const unsigned channels = request.format.channels;
    require(call, channels == 1 || channels == 2 || channels == 4, "channels must be 1, 2 or 4");
    require(call, request.format == image.format, "the format is not the image's");
    require(call, request.levels == image.levels.size(),
            fmt::format("{} levels, but the image has {}", request.levels, image.levels.size()));
    require(call, request.color_attachment || !image.color_attachment,
            "a colour attachment needs CUDA_ARRAY3D_COLOR_ATTACHMENT");
}

} // namespace

Handle map_array(Call& call, Handle memory, const ArrayRequest& request) {
    const auto imported = call.find<Import>(memory);
    const auto& image = imported->memory->image;
    if (!image) {
        call.breach("no image is bound to the memory");
        fail(Status::invalid_value);
    }
    check_request(call, request, *image);

    auto array = std::make_shared<MipmappedArray>();
    array->block = claim_mapping(call, *imported, request.offset);
    array->block->type = Block::Type::array_mapping;
    add_block(array->block, "CUmipmappedArray");
    const std::size_t texel = std::size_t{request.format.channels} * request.format.channel_bytes;
    for (unsigned index = 0; index < request.levels; ++index) {
        auto level = std::make_shared<Level>();
        level->block = array->block;
        level->layout = image->levels[index];
        level->row_bytes = std::max<std::size_t>(request.width >> index, 1) * texel;
        level->rows = std::max<std::size_t>(request.height >> index, 1);
        level->surface_access = request.surface_access;
        array->levels.push_back(call.add(level, nullptr));
    }
    return call.add(array, nullptr);
}

Handle array_level(Call& call, Handle array, unsigned level) {
    const auto found = call.find<MipmappedArray>(array);
    call.use(*found->device);
    require(call, level < found->levels.size(), fmt::format("there is no level {}", level));
    return found->levels[level];
}

void destroy_array(Call& call, Handle array) {
    const auto found = call.find<MipmappedArray>(array);
    call.use(*found->device);
    for (Handle level : found->levels) {
        if (call.find<Level>(level)->surfaces > 0) {
            call.breach("a level still has a surface object");
        }
        call.remove(level);
    }
    call.remove(array);
    free_after_implicit_wait(call, found->block);
}

Rows level_rows(Call& call, Handle level, std::size_t x, std::size_t y, std::size_t row_bytes,
                std::size_t rows) {
    const auto found = call.find<Level>(level);
    require(call,
            x <= found->row_bytes && row_bytes <= found->row_bytes - x && y <= found->rows &&
                rows <= found->rows - y,
            "the rectangle is out of range of the level");
    const auto [offset, pitch] = found->layout;
    return {found->block->data + offset + y * pitch + x, pitch};
}

Handle create_surface(Call& call, Handle level) {
    auto surface = std::make_shared<Surface>();
    surface->handle = level;
    surface->level = call.find<Level>(level);
    call.use(*surface->level->device);
    require(call, surface->level->surface_access, "the array lacks CUDA_ARRAY3D_SURFACE_LDST");
    ++surface->level->surfaces;
    return call.add(surface, "CUsurfObject");
}

Handle surface_level(Call& call, Handle surface) {
    const auto found = call.find<Surface>(surface);
    call.use(*found->device);
    return found->handle;
}

void destroy_surface(Call& call, Handle surface) {
    const auto found = call.find<Surface>(surface);
    call.use(*found->device);
    if (found->level->block->pending > 0) {
        call.breach("the surface was destroyed under pending work on its array");
    }
    --found->level->surfaces;
    call.remove(surface);
}

} // namespace rig::engine
