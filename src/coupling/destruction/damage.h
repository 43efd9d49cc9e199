// Changing the pixels of a body's shape, and parting it where that has cut it through.
//
// The largest piece remains the body. Each other piece becomes a dynamic body that moves as its pixels did,
// or debris if it is a crumb. A joint goes with the pixel that is nearest to it, and breaks if that is gone.
#pragma once

#include "bodies/shapes/draft.h"
#include "bodies/shapes/pose.h"
#include "coupling/coupling.h"

// A pixel that has left a shape, and becomes a particle when the damage is applied.
typedef struct chip {
    position at;
    vec velocity;
    pixel value;
} chip;

// The damage to one body, while it is being collected.
typedef struct damage {
    coupling *coupling;
    uint32_t slot;
    body body; // as it was at the start
    pose pose;
    shape_draft draft;
    ARRAY(chip) chips;
    bool changed, failed;
} damage;

// True of a shape that digs, blasts and reactions act on. A walker is spared, as one that is a circle is.
static inline bool is_destructible(const body *body)
{
    return (body->flags & (BODY_SHAPE | BODY_WALKER | BODY_INTANGIBLE)) == BODY_SHAPE;
}

// Slots, as numbers that sl_sort_numbers can sort.
typedef ARRAY(uint64_t) slot_list;

// Lists the destructible shapes that may touch a box, sorted by slot. False means no memory.
bool sl_list_destructible(const coupling *coupling, box pixels, slot_list *list);

void sl_damage_begin(damage *damage, coupling *coupling, uint32_t slot);

// Replaces a pixel of the picture. Air removes it.
void sl_damage_set(damage *damage, cell at, pixel value);

// Sends `value` off as debris from a pixel's place, with `kick` added to the velocity there. Returns false if
// the world has no room for another particle.
bool sl_damage_chip(damage *damage, cell at, pixel value, vec kick);

// Has an explosive go off at a pixel's place before the step ends, or in the next if none is running.
void sl_damage_light_fuse(damage *damage, cell at, uint32_t material);

// Applies the damage, and frees it. False means no memory, and then the shape is as it was.
bool sl_damage_end(damage *damage);

static inline position picture_pixel_center(const pose *pose, cell at)
{
    return picture_to_world(pose, (vec){(float)at.x + 0.5F, (float)at.y + 0.5F});
}
