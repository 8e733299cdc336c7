// Outline, step 2: for each tile, whether the object touches it, and whether it leaves any bare.

#include "seed.glsl"

uniform usampler2D seeds;
uniform ivec4 region;
out uint result;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * TILE;
    ivec2 last = region.zw;
    uint least = NO_SEED;
    uint most = 0u;
    for (int y = 0; y < TILE; y++) {
        for (int x = 0; x < TILE; x += 8) {
            // A loop of known length is unrolled.
            for (int more = 0; more < 8; more++) {
                uint seed = texelFetch(seeds, min(corner + ivec2(x + more, y), last), 0).r;
                least = min(least, seed);
                most = max(most, seed);
            }
        }
    }
    result = (least < NO_SEED ? TOUCHED : 0u) | (most >= ONE_MISSED ? BARE : 0u);
}
