// Turning the candidates that the pair search has queued into contacts.
#pragma once

#include "bodies/solver/stepper.h"

enum {
    // A body finds at most this many contacts, so that a thousand bodies at one point cost no more than a
    // crowd.
    MAX_CONTACTS = 48,
    // Once it is tangled with this many awake bodies, it seeks no more of those. A few are enough to spread a
    // heap, and more would leave the solver's batches nearly empty.
    MAX_TANGLES = 2,
    QUEUE_LENGTH = 256 // candidate groups; the queue stays in the first-level cache
};

// Sleeping bodies are sought this many times as far away, so that they are awake by the time they are
// touched.
#define WAKE_REACH_FACTOR 2.0F

// Candidate pairs: the awake body `index`, and up to eight bodies from `first` on. `lanes` has a bit for each
// of those that is within reach.
typedef struct candidate_group {
    const cursor *cursor; // null for the terrain
    uint32_t index;
    uint32_t first, lanes;
} candidate_group;

// Candidate pairs are queued and turned into contacts later. That keeps unpredictable branches out of the
// scan, and lets the loads of many contacts overlap.
typedef struct pair_search {
    const stepper *stepper;
    const body_set *awake;
    band *band;
    uint32_t index, first_contact; // the last body to get contacts, and where they start
    uint32_t first_approach;       // where its approaches start
    uint32_t tangles;              // how many of its contacts with awake bodies overlap deeply
    candidate_group queue[QUEUE_LENGTH];
} pair_search;

// Returns true if the last body to get contacts may have no more with awake bodies.
static inline bool is_full(const pair_search *search)
{
    const band *band = search->band;
    return search->tangles >= MAX_TANGLES ||
           band->contacts.count - search->first_contact + band->approaches.count - search->first_approach >=
               MAX_CONTACTS;
}

// Adds the contacts and approaches of the first `queued` groups to the band. A body's groups must be
// consecutive.
void KERNEL(sl_collide_queued)(pair_search *search, uint32_t queued);
