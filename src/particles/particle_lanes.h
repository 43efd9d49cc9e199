// Moving the fields of eight particles into vectors, and back.
#pragma once

#include "particles/block.h"

#include <stddef.h>

enum {
    TAG_CELL_BYTE = offsetof(particle_payload, cell) - offsetof(particle_payload, material)
};

LANE_FUNCTION f32x4 load_pair(const particle_payload *payloads)
{
    f32x4 words;
    memcpy(&words, payloads, sizeof words);
    return words;
}

// Loads the second 32-bit word of eight payloads. The functions named tag_ each extract a byte of it.
LANE_FUNCTION i32x8 load_tags(const particle_payload *payloads)
{
    const f32x8 outer = join(load_pair(&payloads[0]), load_pair(&payloads[4])),
                inner = join(load_pair(&payloads[2]), load_pair(&payloads[6]));
#ifdef __AVX2__
    return (i32x8)_mm256_shuffle_ps(outer, inner, 0xdd);
#else
    return (i32x8)join(SHUFFLE(low_half(outer), low_half(inner), 1, 3, 5, 7),
                       SHUFFLE(high_half(outer), high_half(inner), 1, 3, 5, 7));
#endif
}

LANE_FUNCTION void store_tag(particle_payload *payload, int32_t tag)
{
    memcpy((char *)payload + offsetof(particle_payload, material), &tag, sizeof tag);
}

LANE_FUNCTION void store_tags(particle_payload *payloads, i32x8 tags)
{
#ifdef __AVX2__
    const __m256i low = _mm256_cvtepu32_epi64((__m128i)low_half((f32x8)tags)),
                  high = _mm256_cvtepu32_epi64((__m128i)high_half((f32x8)tags));
    store8_i(payloads,
             (i32x8)_mm256_blend_epi32((__m256i)load8_i(payloads), _mm256_slli_epi64(low, 32), 0xaa));
    store8_i(&payloads[4],
             (i32x8)_mm256_blend_epi32((__m256i)load8_i(&payloads[4]), _mm256_slli_epi64(high, 32), 0xaa));
#else
    for (int lane = 0; lane < LANES; lane++)
        store_tag(&payloads[lane], tags[lane]);
#endif
}

LANE_FUNCTION i32x8 tag_material(i32x8 tags)
{
    return tags & 0xff;
}

LANE_FUNCTION i32x8 tag_pixels(i32x8 tags)
{
    return tags >> 8 & 0xff;
}

LANE_FUNCTION i32x8 tag_rest_steps(i32x8 tags)
{
    return tags >> 16 & 0xff;
}

LANE_FUNCTION i32x8 tag_cell(i32x8 tags)
{
    return tags >> 24 & 0xff;
}

LANE_FUNCTION i32x8 with_rest_steps(i32x8 tags, i32x8 rest_steps)
{
    return (tags & ~0xff0000) | rest_steps << 16;
}

LANE_FUNCTION i32x8 with_cell(i32x8 tags, i32x8 cells)
{
    return (tags & 0xffffff) | (i32x8)((u32x8)cells << 24);
}

typedef struct motion_lanes {
    i32x8 x, y;
    f32x8 velocity_x, velocity_y;
} motion_lanes;

LANE_FUNCTION motion_lanes load_motions(const particle_motion *motions)
{
    const quad fields = load_quad(motions);
    return (motion_lanes){(i32x8)fields.x, (i32x8)fields.y, fields.z, fields.w};
}

typedef struct particle_lanes {
    motion_lanes motion;
    i32x8 tags;
} particle_lanes;

// Loads `count` particles, and fills any further lanes with the last of them. It reads no more than that,
// because another worker may be writing those that follow.
LANE_FUNCTION particle_lanes load_particles(const particles *particles, uint32_t first, uint32_t count)
{
    const particle_motion *motions = &particles->motions.at[first];
    const particle_payload *payloads = &particles->payloads.at[first];
    if (count == LANES)
        return (particle_lanes){load_motions(motions), load_tags(payloads)};
    const void *records[LANES];
    i32x8 tags;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        int32_t tag;
        memcpy(&tag, (const char *)&payloads[min_u(lane, count - 1)] + offsetof(particle_payload, material),
               sizeof tag);
        tags[lane] = tag;
        records[lane] = &motions[min_u(lane, count - 1)];
    }
    const quad fields = gather_quad_at(records, 0);
    return (particle_lanes){{(i32x8)fields.x, (i32x8)fields.y, fields.z, fields.w}, tags};
}

// Stores the tags of the first `count` lanes.
LANE_FUNCTION void store_some_tags(particle_payload *payloads, uint32_t count, i32x8 tags)
{
    if (count == LANES) {
        store_tags(payloads, tags);
        return;
    }
    for (uint32_t lane = 0; lane < count; lane++)
        store_tag(&payloads[lane], tags[lane]);
}

// Returns how far particles are from the left or top of their cells, in cells. `origin` is the block's edge
// in px, and `cells` are the particles' columns or rows in the block.
LANE_FUNCTION f32x8 offset_in_cell(i32x8 coordinates, int32_t origin, i32x8 cells, float cells_per_unit)
{
    return to_float(coordinates - origin * PARTICLE_ONE) * cells_per_unit - to_float(cells);
}

LANE_FUNCTION float smallest_lane(f32x8 a)
{
    const f32x4 rest = low_half(min8(a, join(high_half(a), high_half(a))));
    return min_f(min_f(rest[0], rest[1]), min_f(rest[2], rest[3]));
}

LANE_FUNCTION float largest_lane(f32x8 a)
{
    return -smallest_lane(-a);
}

// These two split the index of a cell in its block into a column and a row.
LANE_FUNCTION i32x8 cell_column(i32x8 cells)
{
    return cells & (BLOCK - 1);
}

LANE_FUNCTION i32x8 cell_row(i32x8 cells)
{
    return cells >> BLOCK_SHIFT;
}
