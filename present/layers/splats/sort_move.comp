// Moves a block's entries to their places.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"

void write_entry(uint at, uvec2 entry) {
    TwoWords(scratch_address(table_scratch, target + at, 2)).bits = entry;
}

void move_alone(uint first, uint end) {
    uint own_places[radix];
    uint sum = 0;
    for (uint digit = 0; digit < radix; ++digit) {
        own_places[digit] = sum + table.rows[digit * pitch + min(own_block(), pitch - 1)];
        sum += table.totals[digit];
    }
    if (shift == 0 && own_block() == 0) {
        kept.bits = sum;
    }
    for (uint at = first; at < end; ++at) {
        uvec2 entry = read_entry(at);
        if (entry.x != dropped_key) {
            write_entry(own_places[digit_of(entry.x)]++, entry);
        }
    }
}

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
        places[digit] = sum + table.rows[digit * pitch + own_block()];
        sum += table.totals[digit];
        for (uint word = 0; word < mask_words; ++word) {
            masks[digit * mask_words + word] = 0;
        }
    }
    if (shift == 0 && gl_GlobalInvocationID.x == 0) {
        kept.bits = total;
    }
    barrier();
}

uvec2 entry_at(uint at, uint end) {
    uvec2 entry = uvec2(dropped_key, 0);
    if (at < end) {
        entry = read_entry(at);
    }
    return entry;
}

// In each turn every thread takes one entry, and sets its own bit in that digit's mask. The bits below its
// own tell how many entries with the digit come before it.
void move_together(uint first, uint end) {
    uint thread = gl_LocalInvocationID.x;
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
            write_entry(place + before, entry);
            masks[digit * mask_words + own_word] = 0;
        }
        if (is_kept && before == 0) {
            places[digit] = place + alike;
        }
        barrier();
    }
}

void main() {
    uint first = own_block() * sorted_block;
    uint end = min(first + sorted_block, count_entries());
    if (works_alone) {
        move_alone(first, end);
    } else {
        move_together(first, end);
    }
}
