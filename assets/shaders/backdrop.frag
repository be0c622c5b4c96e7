uniform vec3 edge_colour;
uniform vec3 glow_colour;

in vec2 v_from_centre;

out vec4 pixel;

void main() {
    float glow = max(1.0 - dot(v_from_centre, v_from_centre), 0.0);
    // A dark gradient shows bands without a little noise.
    float noise = 0.9 * (fract(dot(v_from_centre, vec2(754.8777, 569.8403))) - 0.5);
    pixel = vec4(mix(edge_colour, glow_colour, glow * glow) + noise / 255.0, 1.0);
}
