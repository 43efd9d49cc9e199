// What a step notes of each awake shape before it looks for contacts.
#pragma once

#include "bodies/impacts/paths.h"
#include "bodies/shapes/collider.h"

// Fills the stances of the shapes in one band.
void sl_take_stances(const stepper *stepper, const band *band);

// Notes that all contacts of a shape were searched for at its present pose, unless it is calm. It must come
// after the step's last search.
static inline void note_search(const stepper *stepper, uint32_t index)
{
    const body *body = &awake_set(stepper)->bodies.at[index];
    const stance *stance = &stepper->stances.at[index];
    if (!stance->calm)
        stepper->bodies->cold.at[body->slot].searched = (searched_pose){grid_point(body->at), stance->turn};
}

// These do what collider_of and body_rim_radius do, for a body of any set, but faster.
static inline void set_collider(collider *collider, const stepper *stepper, const body *body)
{
    const uint32_t index = awake_index(stepper, body);
    if (index != NO_SLOT && body->flags & BODY_SHAPE)
        place_collider(collider, body, stepper->stances.at[index].shape, stepper->stances.at[index].turn,
                       stepper->rules.seconds);
    else
        *collider = collider_of(stepper->bodies, body, stepper->rules.seconds);
}

static inline float rim_radius_in_step(const stepper *stepper, const body *body)
{
    const uint32_t index = awake_index(stepper, body);
    return index == NO_SLOT ? body_rim_radius(stepper->bodies, body) : awake_rim_radius(stepper, body, index);
}

// True if the pair search has shown that no solid pixel is within `reach` px of an awake shape's centre.
static inline bool is_clear_of_terrain(const stepper *stepper, uint32_t index, float reach)
{
    return reach + CONTACT_MARGIN < stepper->clearances.at[index];
}
