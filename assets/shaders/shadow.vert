#include posed.glsl
uniform mat4 world_to_light;

void main() {
    gl_Position = world_to_light * vec4(vec4(position_m, 1.0) * atlas_to_world[int(bone)], 1.0);
}
