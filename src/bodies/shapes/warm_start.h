// Finding the impulses that a shape's contacts had in the last step.
//
// Corners come and go as outlines slide, so a contact is matched by its place and its direction. Its cached
// contact holds a key in `rolling`. Between two shapes that names a corner and an edge (features.h), from
// which both follow. Otherwise they are packed into it. A circle's contacts with a shape keep their rolling
// impulse there, as all of a circle's do, and are known by their order.
#pragma once

#include "bodies/contacts/cache.h"
#include "bodies/shapes/features.h"
#include "bodies/shapes/narrow_phase.h"

enum {
    KEY_STEPS = 1024,     // along each axis, across the diameter of the contact's owner
    TANGLE_DIRECTION = 15 // in place of an octant; with it a key still fits the 24 bits that a float holds
};

// A contact of the last step, as the first body of a pair sees it.
typedef struct past_contact {
    vec at, direction; // the direction is not of unit length
    float normal, tangent, rolling;
    bool taken;
    bool named; // `rolling` is the key of its features, and its place has not been measured yet
} past_contact;

typedef struct pair_history {
    shape_couple couple; // its shapes are null unless both bodies have one
    uint32_t count;
    bool pressed, tangled;
    past_contact contacts[MAX_TOUCH_POINTS];
} pair_history;

static inline float contact_key(const touch_point *point, float radius)
{
    const float scale = KEY_STEPS / 2.0F / radius;
    const uint32_t x = (uint32_t)clamp_f((point->at.x + radius) * scale, 0, KEY_STEPS - 1);
    const uint32_t y = (uint32_t)clamp_f((point->at.y + radius) * scale, 0, KEY_STEPS - 1);
    const uint32_t direction = point->kind == TOUCH_TANGLE ? TANGLE_DIRECTION : octant(point->normal);
    return (float)((direction * KEY_STEPS + y) * KEY_STEPS + x);
}

// Unpacks a cached contact whose key holds its place, as its owner sees it.
past_contact sl_unpack_contact(const cached_contact *cached, const body *owner);

// Lists the contacts between an awake body and another, or the terrain if that is null. The history's
// `couple` must be set.
void sl_read_history(const bodies *bodies, const body *first, const body *second, pair_history *history);

// Claims the contact that had the features of a negative key, and returns null if there is none.
static inline const past_contact *claim_by_features(pair_history *history, float key)
{
    for (past_contact *each = history->contacts; each < history->contacts + history->count; each++) {
        if (each->named && !each->taken && each->rolling == key) {
            each->taken = true;
            return each;
        }
    }
    return NULL;
}

// Claims the most loaded contact that no point continues, and returns null if there is none.
const past_contact *sl_claim_leftover(pair_history *history);

// Claims the contact that a point continues, and returns null if there is none. `drift` is how many px the
// point may have moved.
const past_contact *sl_claim_past_contact(pair_history *history, const touch_point *point, float drift);
