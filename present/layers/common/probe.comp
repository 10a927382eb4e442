// Finds the layer's element under the cursor, and copies its bits to where the host can read them.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "colors.glsl"

layout(buffer_reference, buffer_reference_align = 8) buffer ProbeBuffer {
    Probe probe;
};

// As in element_probe.cpp.
layout(push_constant) uniform Query {
    ProbeBuffer result;
    uvec2 ids_address;
    ivec2 size;
    ivec2 cursor;
    int reach;
    uint known_index;
};

void main() {
    uvec2 id = uvec2(known_index, 0);
    ivec2 shift = ivec2(0);
    int nearest = reach * reach + 1;
    for (int pixel = 0; pixel < size.x * size.y; ++pixel) {
        ivec2 away = ivec2(pixel % size.x, pixel / size.x) - cursor;
        int square = away.x * away.x + away.y * away.y;
        uvec2 seen = TwoWords(advance(ids_address, pixel, 8)).bits;
        if (square < nearest && seen.x != no_element && (seen.y ^ draw.layer_bits) >> id_depth_bits == 0) {
            nearest = square;
            shift = away;
            id = seen;
        }
    }
    result.probe.index = id.x;
    result.probe.depth = uintBitsToFloat(bitfieldExtract(id.y, 0, int(id_depth_bits)) << 8);
    result.probe.shift = shift;
    uint item = (layer_flags & has_instances) != 0 ? id.x % draw.ids_per_instance + draw.first_id : id.x;
    Bits position = read(draw.positions, position_format, item - draw.first_position);
    Bits value = read_color(draw.colors, min(item, draw.colors.count - 1));
    Bits auxiliary = read(draw.auxiliary, auxiliary_format, id.x);
    for (uint component = 0; component < 4; ++component) {
        result.probe.bits[position_attribute][component] = key_at(position, component);
        result.probe.bits[color_attribute][component] = key_at(value, component);
        result.probe.bits[auxiliary_attribute][component] = key_at(auxiliary, component);
    }
}
