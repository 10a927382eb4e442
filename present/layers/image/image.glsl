#include "../field/field.glsl"

layout(push_constant) uniform Constants {
    Field field;
    // The picture's top left corner on the canvas, and its size there, in pixels.
    vec2 origin;
    vec2 size;
    // The mip level to read.
    int level;
};
