uniform vec2 centre_clip;
uniform vec2 reach_clip;

in vec2 corner;

out vec2 v_from_centre;

void main() {
    v_from_centre = corner;
    gl_Position = vec4(centre_clip + reach_clip * corner, 0.0, 1.0);
}
