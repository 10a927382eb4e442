// What a coloring sees. It follows the layer's own shader, whose names have all gained a prefix.
#undef FROM_TEXTURE
#undef WITH_DEPTH
#undef FIRST_CONSTANT

struct Cell {
    // The data, with 0 in the channels that it lacks.
    vec4 value;
    // A one-channel value's place in the range: 0 at the low end and 1 at the high end, unclamped.
    float place;
    // Across the field: (0, 0) at row 0, column 0, and (1, 1) at the far corner.
    vec2 uv;
    // The layer's usual colour, before any lighting.
    vec4 color;
};

// The layer's colormap, from 0 to 1.
vec3 colormap(float place) {
    return transom_colour_at(place);
}

vec4 color(Cell cell);

vec4 transom_recolour(vec4 value, float place, vec2 uv, vec4 usual) {
    return color(Cell(value, place, uv, usual));
}
