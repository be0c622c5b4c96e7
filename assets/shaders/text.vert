uniform vec2 screen_px;

in vec2 position_px;
in vec2 atlas_px;
in vec4 colour;

out vec2 v_atlas_px;
flat out vec4 v_colour;

void main() {
    v_atlas_px = atlas_px;
    v_colour = colour;
    gl_Position = vec4((2.0 * position_px / screen_px - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
