// Outline, step 5: each pixel's distance from the mask, which gives its share of the ring. The
// ring takes the depth of the nearest seed, so the depth test decides which part is hidden.

#include "seed.glsl"

uniform usampler2D rows;
#if XRAY
uniform usampler2D seeds;
#endif
uniform ivec4 region;
uniform int reach;
uniform float width;
uniform vec4 color;  // Premultiplied.
uniform vec2 lean;   // The ring comes forward by lean.x - lean.y * depth for each pixel of width.
out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint own = texelFetch(rows, at, 0).r;

    // From the pixel's far side to the silhouette, which lies within a partly covered seed.
    uint nearest = own;
    float span = across(own) + missed(own);
    for (int gap = 1; gap <= reach && float(gap) < span; gap++) {
        for (int side = -1; side <= 1; side += 2) {
            int y = clamp(at.y + side * gap, region.y, region.w);
            uint seed = texelFetch(rows, ivec2(at.x, y), 0).r;
            float candidate = length(vec2(across(seed), float(gap))) + missed(seed);
            nearest = candidate < span ? seed : nearest;
            span = min(span, candidate);
        }
    }
#if SAMPLES > 1
    float share = clamp(width + 1.0 - span, 0.0, 1.0);
#else
    float share = step(span, max(width, 1.0) + 1e-3);
#endif
    if (own < ONE_MISSED || share == 0.0) discard;

    float depth = depth_of(nearest);
    depth -= (span + 1.0) * (lean.x - lean.y * depth);
    if (own < ONE_ACROSS) {
        // The object has some of this pixel's samples, which both kinds of ring leave alone.
        share = min(width / missed(own), 1.0);
#if XRAY
        share *= missed(own);
        depth = depth_of(texelFetch(seeds, at, 0).g) - 2.0 / DEPTH_STEPS;
#else
        depth = depth_of(own) + 2.0 / DEPTH_STEPS;
#endif
    }
    gl_FragDepth = clamp(depth, 0.0, 1.0);
    result = color * share;
}
