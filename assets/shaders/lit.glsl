// How much of the key light reaches a point, given in the light's clip space.
uniform sampler2DShadow shadow_map;

float lit_share(vec3 light_clip, float softness) {
    vec3 at = 0.5 * light_clip + 0.5;
#if SOFT_SHADOWS
    const int TAPS = 20;
    const float GOLDEN_ANGLE = 2.3999632;
    float turn = 6.2831853 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    float lit = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = turn + GOLDEN_ANGLE * float(tap);
        vec2 offset = softness * sqrt((float(tap) + 0.5) / float(TAPS)) * vec2(cos(angle), sin(angle));
        lit += texture(shadow_map, at + vec3(offset, 0.0));
    }
    return lit / float(TAPS);
#else
    return texture(shadow_map, at);
#endif
}
