// Log-density tone mapping. Save a change while flame runs, and the picture follows.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// For each pixel, rgb is the colour times the density, and a is the density.
readonly buffer Density { vec4 density[]; };
uniform Tone {
    float brightness;
    float gamma;
    uvec2 density_shape;
};

void main() {
    uvec2 at = uvec2(uv.yx * density_shape);
    vec4 sum = density[at.x * density_shape.y + at.y];
    vec3 hue = sum.rgb / max(sum.a, 1e-20);
    float light = pow(brightness * log(1 + 8 * sum.a) / 4, 1 / gamma);
    // Light above 1 is added to all channels, so the brightest parts turn white.
    color = vec4(hue * light + max(light - 1, 0), 1);
}
