// Finds places on a grid that may be stretched. grid.hpp says what knots are. Include it after data.glsl,
// and define FLAT_GRID first if only columns and rows count.
//
// With `has_knots`, `table_scratch` has records of two words. For each knot they are its place and that
// of the next but one. Each axis is also cut into equal buckets, whose records are the first and the last
// half cell that reach into them, so that a search takes a step or two.

const bool is_stretched = (layer_flags & has_knots) != 0;

// A copy, as a CPU driver would read the uniform block again for each search.
Knots knots;

void begin_grid() {
    knots = draw.knots;
}

// Both words of a record for each axis.
void read_records(ivec3 records, out uvec3 first, out uvec3 second) {
    uvec2 of_columns = read_scratch(table_scratch, records.x, 2).xy;
    uvec2 of_rows = read_scratch(table_scratch, records.y, 2).xy;
#ifdef FLAT_GRID
    uvec2 of_slabs = uvec2(0);
#else
    uvec2 of_slabs = read_scratch(table_scratch, records.z, 2).xy;
#endif
    first = uvec3(of_columns.x, of_rows.x, of_slabs.x);
    second = uvec3(of_columns.y, of_rows.y, of_slabs.y);
}

// Those knots, and the next but one: a cell's two edges, or two centres.
void knots_from(ivec3 which, out vec3 first, out vec3 second) {
    first = knots.start.xyz + vec3(which) / 2;
    second = first + 1;
    if (is_stretched) {
        uvec3 first_bits;
        uvec3 second_bits;
        read_records(clamp(knots.first_knot.xyz + which, knots.first_knot.xyz, knots.first_bucket.xyz - 1), first_bits, second_bits);
        first = uintBitsToFloat(first_bits);
        second = uintBitsToFloat(second_bits);
    }
}

vec3 knots_at(ivec3 which) {
    vec3 first;
    vec3 second;
    knots_from(which, first, second);
    return first;
}

// The last knot at or before a place, which is brought inside a grid of so many values. Half of it is
// the value that owns the place.
ivec3 knots_before(vec3 place, ivec3 counts) {
    if (!is_stretched) {
        return clamp(ivec3(clamp(2 * (place - knots.start.xyz), 0, 1e9)), ivec3(0), 2 * counts - 1);
    }
    ivec3 bucket = clamp(ivec3(clamp((place - knots.start.xyz) * knots.buckets_per_unit.xyz, 0, 1e9)), ivec3(0), knots.last_bucket.xyz);
    uvec3 first;
    uvec3 last;
    read_records(knots.first_bucket.xyz + bucket, first, last);
    ivec3 least = ivec3(first);
    ivec3 most = ivec3(last);
    while (any(lessThan(least, most))) {
        ivec3 middle = least + most + 1 >> 1;
        bvec3 is_passed = lessThanEqual(knots_at(middle), place);
        least = mix(least, middle, is_passed);
        most = mix(middle - 1, most, is_passed);
    }
    return least;
}

// The value whose centre is the last before a place, and the share of the way from there to the next.
// Outside the centres that is below 0 or above 1.
ivec3 between_centres(vec3 place, ivec3 knot_before, ivec3 counts, out vec3 share, out vec3 gap) {
    ivec3 before = clamp(knot_before - 1 >> 1, ivec3(0), max(counts - 2, 0));
    vec3 first;
    vec3 second;
    knots_from(2 * before + 1, first, second);
    gap = max(second - first, 1e-20);
    share = mix(clamp((place - first) / gap, -1, 2), vec3(0), lessThan(counts, ivec3(2)));
    return before;
}
