// Outline, step 3: which tiles lie along the edge, so that the last two steps pass over the rest.

#include "seed.glsl"

uniform usampler2D tiles;
uniform ivec4 region;
out uint result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint for_ring = 0u;
    uint for_rows = 0u;  // The ring reads rows from above and below its own tiles.
    for (int y = -2 * NEAR; y <= 2 * NEAR; y++) {
        for (int x = -NEAR; x <= NEAR; x++) {
            ivec2 other = clamp(at + ivec2(x, y), region.xy / TILE, region.zw / TILE);
            uint holds = texelFetch(tiles, other, 0).r;
            for_ring |= abs(y) > NEAR ? 0u : holds & (x == 0 && y == 0 ? TOUCHED | BARE : TOUCHED);
            for_rows |= holds & (x == 0 && abs(y) <= NEAR ? TOUCHED | BARE : TOUCHED);
        }
    }
    result = for_ring == (TOUCHED | BARE) ? 2u : for_rows == (TOUCHED | BARE) ? 1u : 0u;
}
