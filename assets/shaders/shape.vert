// A rounded box in pixels, from the screen's top left. Lines, discs, rings and glows are all such boxes.
uniform vec2 screen_px;

in vec2 position_px;
in vec2 from_centre_px;
in vec2 half_size_px;
in vec3 edge_px;  // corner radius, outline width (0 fills), and the width over which the edge fades
in vec4 colour;

out vec2 v_from_centre_px;
flat out vec2 v_half_size_px;
flat out vec3 v_edge_px;
out vec4 v_colour;

void main() {
    v_from_centre_px = from_centre_px;
    v_half_size_px = half_size_px;
    v_edge_px = edge_px;
    v_colour = colour;
    gl_Position = vec4((2.0 * position_px / screen_px - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
