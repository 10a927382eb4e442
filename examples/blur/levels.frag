// Shows the texture at a level of detail that the user picks, and each smaller level beside it.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Look { float level; };

const vec3 backdrop = vec3(24, 26, 31) / 255;

// The texture's alpha is premultiplied.
vec3 over_checks(vec4 texel) {
    ivec2 check = ivec2(gl_FragCoord.xy) / 8;
    return texel.rgb + (1 - texel.a) * ((check.x + check.y) % 2 == 0 ? 0.4 : 0.6);
}

void main() {
    // These are in pixels. The first tile is scaled to leave room for the next, of half its size.
    vec2 window = round(1 / fwidth(uv));
    vec2 texels = textureSize(picture, 0);
    float zoom = min(window.x / (1.5 * texels.x), window.y / texels.y);
    vec2 size = max(round(texels * zoom), 1);
    vec2 at = gl_FragCoord.xy - floor((window - size * vec2(1.5, 1)) / 2);

    // A level with two or more texels to a pixel would alias, so the first tile skips those levels.
    float first = max(floor(0.001 - log2(zoom)), 0);
    int levels = textureQueryLevels(picture);
    int tile = 0;
    if (at.x >= size.x) {
        at.x -= size.x;
        size = floor(size / 2);
        for (tile = 1; tile < levels && at.y >= size.y; ++tile) {
            at.y -= size.y;
            size = floor(size / 2);
        }
    }
    color = vec4(backdrop, 1);
    if (tile < levels && all(greaterThan(at, vec2(0))) && all(lessThan(at, size))) {
        color.rgb = over_checks(textureLod(picture, at / size, first + (tile == 0 ? level : tile)));
    }
}
