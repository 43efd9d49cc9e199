// Copying worlds and comparing them, for the tests of state.
#pragma once

#include "meter.h"
#include "showcase.h"
#include "support/checks.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// To be freed by the caller.
typedef struct saved {
    uint8_t *bytes;
    size_t size;
} saved;

saved save(silt_world *world);
saved export_region(silt_world *world, silt_rect region);

silt_host host_with(uint32_t threads, uint64_t budget);

// Saves a world and loads it again.
silt_world *copy_of(silt_world *world, silt_host host);

silt_world *showcase_at(silt_host host, int steps);
void play(silt_world *world, int steps);

silt_checkpoint take(silt_world *world);
silt_memory memory_of(const silt_world *world);
uint64_t part_of(silt_world *world, uint32_t part);

// The caller frees these.
silt_body_state *list_bodies_of(const silt_world *world, uint32_t *count);
silt_joint_state *list_joints_of(const silt_world *world, uint32_t *count);

// Names the first part that differs.
void assert_same(silt_world *a, silt_world *b);

// Compares them pixel by pixel, without trusting a hash.
void assert_same_pixels(const silt_world *a, silt_rect in_a, const silt_world *b, silt_rect in_b);

// Fills a rectangle with stone that no two tiles share, in as many `shades`.
void write_rock(silt_world *world, silt_rect rect, uint32_t shades);

// Some sand and a ball, three steps into their fall.
silt_world *small_world(void);
