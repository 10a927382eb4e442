// What a user's coloring sees. It comes after the layer's fragment shader, all of whose names have
// gained the prefix "transom_" by then, and before the user's text. See coloring.cpp.
#undef FROM_TEXTURE
#undef WITH_DEPTH
#undef FLAT_GRID
#undef FIRST_CONSTANT

struct Cell {
    // The data as floats, with 0 in the channels that it lacks.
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
    return transom_color_at(place);
}

vec4 color(Cell cell);

vec4 transom_recolor(vec4 value, float place, vec2 uv, vec4 usual) {
    return color(Cell(value, place, uv, usual));
}
