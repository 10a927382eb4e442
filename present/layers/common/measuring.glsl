// What the shaders that measure a layer share. data_measurer.hpp says how they work together.
#include "colors.glsl"

layout(local_size_x = measuring_threads) in;
#include "teams.glsl"

// What one work group of measure.comp has found.
layout(buffer_reference, buffer_reference_align = 8) buffer Partial {
    uvec2 extremes[extreme_count];
};

Partial partial_of(uint group) {
    return Partial(advance(draw.measuring.partials_address, group, 8 * extreme_count));
}

// An element's index. Of an image only the region that is shown is measured, which has `columns`
// of each row of `pitch` items.
uint index_at(uint element, uint columns, uint pitch) {
    return (variant & is_cropped) != 0 ? element / columns * pitch + element % columns : element;
}

// The channels that the range applies to, which leaves out alpha.
uint ranged_channels() {
    return min(color_channels(), 3);
}

// The bits of `values_of`.
Bits value_bits(Bits item) {
    return color_format.is_magnitude ? magnitude_of(stored_format.scalar, split(stored_format.scalar, item)) : item;
}
