// Two triangles for each few tiles of a row, shrunk to those that the plan asks for.

uniform usampler2D plan;
uniform uint stage;  // The plan holds 1 where rows are needed, and 2 where the ring is too.
uniform ivec4 region;
uniform int tile;
uniform vec2 canvas_size;

void main() {
    ivec2 first = region.xy / tile;
    int last = region.z / tile;
    int columns = (last - first.x) / GROUP + 1;
    int quad = gl_VertexID / 6;
    ivec2 at = first + ivec2(quad % columns * GROUP, quad / columns);

    int start = last + 1;
    int end = 0;
    for (int index = 0; index < GROUP; index++) {
        int x = min(at.x + index, last);
        bool wanted = texelFetch(plan, ivec2(x, at.y), 0).r >= stage;
        start = wanted ? min(start, x) : start;
        end = wanted ? x + 1 : end;
    }
    int corner = gl_VertexID % 6;
    corner -= corner > 2 ? 2 : 0;
    vec2 place = vec2(ivec2((corner & 1) == 0 ? start : end, at.y + corner / 2) * tile);
    gl_Position = vec4(start < end ? place / canvas_size * 2.0 - 1.0 : vec2(2.0), 0.0, 1.0);
}
