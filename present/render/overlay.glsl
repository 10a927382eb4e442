#extension GL_EXT_buffer_reference : require

struct Vertex {
    float x, y, u, v;
    uint color;
};

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Vertices {
    Vertex at[];
};

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Atlas {
    uint words[];
};

layout(push_constant) uniform Constants {
    Vertices vertices;
    Atlas atlas;
    uvec2 atlas_size;
    vec2 target_size;
};
