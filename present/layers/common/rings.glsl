// The ring of stray_finder.hpp in which a position lies, given its offset from the fence's centre.
uint ring_of(vec3 offset) {
    vec3 away = abs(offset);
    // A float's upper bits are its logarithm, in steps of a quarter.
    int from_middle = (floatBitsToInt(max(max(away.x, away.y), away.z)) >> 21) - 127 * int(rings_per_octave);
    return uint(clamp(from_middle + int(ring_count / 2), 0, int(ring_count - 1)));
}
