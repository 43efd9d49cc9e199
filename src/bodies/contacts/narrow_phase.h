// Turning the candidates that the pair search has queued into contacts.
#pragma once

#include "bodies/solver/stepper.h"

enum {
    // A body finds at most this many contacts, and as many approaches, so that a thousand bodies at one point
    // cost no more than a crowd.
    MAX_CONTACTS = 48,
    // Once it is tangled with this many awake bodies, it seeks no more of those. A few are enough to spread a
    // heap, and more would leave the solver's batches nearly empty.
    MAX_TANGLES = 2,
    QUEUE_LENGTH = 256, // candidate pairs; the queue stays in the first-level cache
    // Nothing collides with a projectile, so the name of their set is free to mark a body's pair with the
    // terrain.
    TERRAIN_CANDIDATE = SET_PROJECTILES
};

// Sleeping bodies are sought this many times as far away, so that they are awake by the time they are
// touched.
#define WAKE_REACH_FACTOR 2.0F

// Candidate pairs are queued and turned into contacts later. That keeps unpredictable branches out of the
// scan, and lets the loads of many contacts overlap.
typedef struct pair_search {
    const stepper *stepper;
    const body_set *awake;
    band *band;
    uint32_t tangled, tangles; // the last body to overlap awake bodies deeply, and with how many it does
    uint32_t sated;            // the last body to have all the tangles or approaches that it may

    // The queue: the index of an awake body, and the place of another. A body's pairs are consecutive.
    uint32_t own[QUEUE_LENGTH + LANES];
    body_place other[QUEUE_LENGTH + LANES];
} pair_search;

// Returns true if the body that is getting its contacts may have no more with awake bodies.
static inline bool is_full(const pair_search *search, uint32_t index)
{
    const contact_array *contacts = &search->band->contacts;
    return index == search->sated ||
           (contacts->count >= MAX_CONTACTS && contacts->at[contacts->count - MAX_CONTACTS].a == index);
}

// Adds the contacts and approaches of the first `queued` pairs to the band.
void KERNEL(sl_collide_queued)(pair_search *search, uint32_t queued);
