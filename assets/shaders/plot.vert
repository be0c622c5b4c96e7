uniform vec2 screen_px;
uniform vec4 box_px;  // left, top, width and height

in vec2 corner;

out vec2 v_px;  // from the box's bottom left

void main() {
    v_px = corner * box_px.zw;
    vec2 position_px = vec2(box_px.x + v_px.x, box_px.y + box_px.w - v_px.y);
    gl_Position = vec4((2.0 * position_px / screen_px - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
