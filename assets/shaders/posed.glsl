// Every bone's transform is in one uniform block, so a skeleton is one draw call.
layout(std140) uniform Bones {
    mat3x4 atlas_to_world[BONES];  // each holds the top three rows of an affine transform
};

in vec3 position_m;
in float bone;
