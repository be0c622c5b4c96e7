uniform vec2 centre_px;
uniform vec2 reach_px;
uniform vec3 edge_colour;
uniform vec3 glow_colour;

out vec4 pixel;

void main() {
    vec2 offset = (gl_FragCoord.xy - centre_px) / reach_px;
    float glow = 1.0 / (1.0 + dot(offset, offset));
    // A dark gradient shows bands without a little noise.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(mix(edge_colour, glow_colour, glow * glow) + noise / 255.0, 1.0);
}
