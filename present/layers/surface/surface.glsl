#include "../field/field.glsl"

layout(push_constant) uniform Constants {
    Field field;
    mat4 view_projection;
    vec3 eye;
};
