// Outline, step 1: where the object was drawn alone, its depths are its mask.

#include "seed.glsl"

uniform Samples depths;
out uvec2 result;  // The seed, with the pixel's furthest depth; then its nearest depth.

void main() {
    uint misses = 0u;
    float nearest = 1.0;
    float furthest = 0.0;
    for (int index = 0; index < SAMPLES; index++) {
        float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), index).r;
        misses += depth < 1.0 ? 0u : 1u;
        nearest = min(nearest, depth);
        furthest = max(furthest, depth < 1.0 ? depth : 0.0);
    }
    uint seed = misses * ONE_MISSED + uint(furthest * DEPTH_STEPS);
    result = uvec2(misses == uint(SAMPLES) ? NO_SEED : seed, uint(nearest * DEPTH_STEPS));
}
