// A seed is a pixel of an object's mask, packed so that the least one is the best: from the top,
// 10 bits of distance along the row, 2 bits for the samples that the object misses, 20 of depth.

const uint ONE_ACROSS = 1u << 22;
const uint ONE_MISSED = 1u << 20;
const uint NO_SEED = 512u * ONE_ACROSS;
const float DEPTH_STEPS = float(ONE_MISSED - 1u);

// What a tile holds: some of the object, and some that the object does not cover.
const uint TOUCHED = 1u;
const uint BARE = 2u;

float across(uint seed) { return float(seed >> 22); }
float missed(uint seed) { return float(seed >> 20 & 3u) / float(SAMPLES); }
float depth_of(uint seed) { return float(seed & (ONE_MISSED - 1u)) / DEPTH_STEPS; }
