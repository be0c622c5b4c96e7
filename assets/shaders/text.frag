uniform sampler2D atlas;

in vec2 v_atlas_px;
flat in vec4 v_colour;

out vec4 pixel;

void main() {
    pixel = vec4(v_colour.rgb, v_colour.a * texelFetch(atlas, ivec2(v_atlas_px), 0).r);
}
