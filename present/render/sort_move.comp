// Moves a block's entries to their places. In each turn every thread takes one entry, and sets its own bit in
// that digit's mask. The bits below its own tell how many entries with the digit come before it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"

const uint mask_words = (gl_WorkGroupSize.x + 31) / 32;
const uint digits_of_a_thread = radix / gl_WorkGroupSize.x;

shared uint masks[radix * mask_words];
// Where the block's next entry with each digit goes.
shared uint places[radix];

void find_places(bool has_entries) {
    uint first = gl_LocalInvocationID.x * digits_of_a_thread;
    uint own = 0;
    for (uint digit = first; digit < first + digits_of_a_thread; ++digit) {
        own += table.totals[digit];
    }
    uint total;
    uint sum = sum_before(own, total);
    for (uint digit = first; has_entries && digit < first + digits_of_a_thread; ++digit) {
        places[digit] = sum + table.rows[digit * pitch + gl_WorkGroupID.x];
        sum += table.totals[digit];
        for (uint word = 0; word < mask_words; ++word) {
            masks[digit * mask_words + word] = 0;
        }
    }
    if (shift == 0 && gl_GlobalInvocationID.x == 0) {
        kept.entries = total;
    }
    barrier();
}

uvec2 entry_at(uint at, uint end) {
    uvec2 entry = uvec2(dropped_key, 0);
    if (at < end) {
        entry = source.at[at];
    }
    return entry;
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * sorted_block;
    uint end = min(first + sorted_block, count_entries());
    find_places(first < end);
    uint own_word = thread / 32;
    uint own_bit = 1u << thread % 32;
    uvec2 next = entry_at(first + thread, end);
    for (uint turn = first; turn < end; turn += gl_WorkGroupSize.x) {
        uvec2 entry = next;
        next = entry_at(turn + gl_WorkGroupSize.x + thread, end);
        bool is_kept = entry.x != dropped_key;
        uint digit = digit_of(entry.x);
        if (is_kept) {
            atomicOr(masks[digit * mask_words + own_word], own_bit);
        }
        barrier();
        uint before = 0;
        uint alike = 0;
        for (uint word = 0; word < mask_words; ++word) {
            uint mask = masks[digit * mask_words + word];
            before += bitCount(mask & mix(mix(0u, own_bit - 1, word == own_word), ~0u, word < own_word));
            alike += bitCount(mask);
        }
        uint place = places[digit];
        barrier();
        if (is_kept) {
            target.at[place + before] = entry;
            masks[digit * mask_words + own_word] = 0;
        }
        if (is_kept && before == 0) {
            places[digit] = place + alike;
        }
        barrier();
    }
}
