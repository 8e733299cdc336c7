// Outline, step 4: each pixel's nearest seed along its row.

#include "seed.glsl"

uniform usampler2D seeds;
uniform ivec4 region;  // The first and last pixels that hold anything.
uniform int reach;
out uint result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint best = texelFetch(seeds, at, 0).r;
    for (int gap = 1; gap <= reach && best >= NO_SEED; gap++) {
        uint left = texelFetch(seeds, ivec2(max(at.x - gap, region.x), at.y), 0).r;
        uint right = texelFetch(seeds, ivec2(min(at.x + gap, region.z), at.y), 0).r;
        best = min(best, min(left, right) + uint(gap) * ONE_ACROSS);
    }
    result = best;
}
