#include posed.glsl
uniform mat4 world_to_clip;
uniform mat4 world_to_light;
uniform int glow_count;
uniform vec4 glow_places[MOST_GLOWS];   // centre and radius
uniform vec4 glow_colours[MOST_GLOWS];  // linear colour and strength

in vec3 normal;

out vec3 v_normal;
out vec4 v_glow;
#if SOFT_SHADOWS
out vec3 v_light_clip;
#endif

void main() {
    mat3x4 rows = atlas_to_world[int(bone)];
    vec3 world_m = vec4(position_m, 1.0) * rows;
    // Cofactors keep normals square to a bone that is scaled unevenly.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    v_normal = normalize(normal * mat3(cross(y, z), cross(z, x), cross(x, y)));

    v_glow = vec4(0.0);
    for (int glow = 0; glow < glow_count; glow++) {
        vec3 offset = (world_m - glow_places[glow].xyz) / glow_places[glow].w;
        float near = max(1.0 - dot(offset, offset), 0.0);
        float strength = glow_colours[glow].a * near * near;
        v_glow = mix(v_glow, vec4(glow_colours[glow].rgb, 1.0), strength);
    }
#if SOFT_SHADOWS
    v_light_clip = (world_to_light * vec4(world_m + 0.008 * v_normal, 1.0)).xyz;
#endif
    gl_Position = world_to_clip * vec4(world_m, 1.0);
}
