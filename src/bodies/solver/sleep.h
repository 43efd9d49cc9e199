// Putting bodies to sleep, and waking them.
#pragma once

#include "bodies/store/bodies.h"

enum {
    // Finding islands visits every contact, so it is done only once in this many steps.
    STEPS_BETWEEN_SLEEPS = 16
};

// True if bodies may fall asleep at the end of this step.
static inline bool is_sleep_step(const step_rules *rules)
{
    return rules->sleep && rules->step % STEPS_BETWEEN_SLEEPS == 0;
}

// Returns for how many steps a body must be still before it may sleep.
uint8_t sl_steps_to_sleep(float step_seconds);

// Restarts an awake body's wait for sleep, because something drives it.
static inline void keep_awake(const bodies *bodies, body *body)
{
    body->still_steps = 0;
    bodies->cold.at[body->slot].lingering = (lingering){.looks = 0};
}

// Wakes a body's island if it is asleep, and restarts the body's wait for sleep.
void sl_bodies_wake(bodies *bodies, uint32_t slot);

// Wakes the sleeping bodies that are in or beside a box of pixels.
void sl_bodies_wake_near(bodies *bodies, box pixels);

// Takes the memory for moving some awake bodies, with their cached contacts, among the sleepers.
bool sl_reserve_sleepers(bodies *bodies, uint32_t count, uint32_t cached_contacts);

// Finds the islands from this step's contacts and joints, and puts those that are still to sleep.
void sl_put_islands_to_sleep(struct stepper *stepper);
