// A line with a fading fill beneath it, from one texel for each column of pixels.
uniform sampler2D columns;  // colour, and height in pixels (negative in a gap)
uniform int row;
uniform float half_width_px;

in vec2 v_px;

out vec4 pixel;

void main() {
    int x = int(v_px.x);
    vec4 here = texelFetch(columns, ivec2(x, row), 0);
    float before = texelFetch(columns, ivec2(max(x - 1, 0), row), 0).a;
    float rise = before < 0.0 ? 0.0 : here.a - before;
    float above = v_px.y - here.a;
    float from_line = max(abs(above) * inversesqrt(1.0 + rise * rise), abs(above) - abs(rise));
    float line = clamp(half_width_px + 0.5 - from_line, 0.0, 1.0);
    float fill = above < 0.0 && v_px.y > half_width_px ? 0.05 + 0.3 * v_px.y / here.a : 0.0;
    pixel = vec4(here.rgb, here.a < 0.0 ? 0.0 : max(line, fill));
}
