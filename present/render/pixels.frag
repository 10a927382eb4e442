// Puts a picture that lies in a buffer over the target. Its alpha is multiplied in.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Pixels {
    uint bgra[];
};

// As in pixel_upload.cpp.
layout(push_constant) uniform Constants {
    uvec2 address;
    uvec2 size;
};

layout(location = 0) out vec4 color;

void main() {
    uvec2 at = min(uvec2(gl_FragCoord.xy), size - 1);
    color = unpackUnorm4x8(Pixels(address).bgra[at.y * size.x + at.x]).bgra;
}
