in vec2 v_from_centre_px;
flat in vec2 v_half_size_px;
flat in vec3 v_edge_px;
in vec4 v_colour;

out vec4 pixel;

void main() {
    float radius = v_edge_px.x, outline = v_edge_px.y, fade = v_edge_px.z;
    vec2 corner = abs(v_from_centre_px) - v_half_size_px + radius;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
    if (outline > 0.0) outside = abs(outside + 0.5 * outline) - 0.5 * outline;
    float cover = clamp((0.5 - outside) / fade, 0.0, 1.0);
    pixel = vec4(v_colour.rgb, v_colour.a * (fade > 1.0 ? cover * cover : cover));
}
