// Turning each shape's angle into a rotation, and telling which shapes are calm.
#include "bodies/shapes/stances.h"

enum {
    PREFETCH_DISTANCE = 8 // bodies; far enough ahead to hide a cache miss
};

// In px. Two shapes that both stay this near to where they were searched seldom cross the margin of contacts,
// and never by more than this again.
static const float CALM_DISTANCE = 0.25F;

// A walker's ground depends on more than its pose.
static bool is_calm(const stepper *stepper, const body *body, vec turn)
{
    const searched_pose *searched = &stepper->bodies->cold.at[body->slot].searched;
    const cell at = grid_point(body->at);
    const vec shift = {(float)((int64_t)at.x - searched->at.x), (float)((int64_t)at.y - searched->at.y)};
    const vec turned = vec_sub(turn, searched->turn);
    const float strayed = vec_length(shift) * GRID_UNIT + vec_length(turned) * body->radius;
    const float pace = vec_length(body->velocity) + fabsf(body->spin) * body->radius;
    return strayed + pace * stepper->rules.seconds < CALM_DISTANCE && !(body->flags & BODY_WALKER);
}

static inline __attribute__((always_inline)) void prefetch_shape(const bodies *bodies, const body *body)
{
    if (!(body->flags & BODY_SHAPE))
        return;
    __builtin_prefetch(&bodies->cold.at[body->slot].searched);
    __builtin_prefetch(&bodies->shapes.entries.at[body->slot]);
    __builtin_prefetch(&bodies->surfaces.at[body->slot]);
}

void sl_take_stances(const stepper *stepper, const band *band)
{
    const bodies *bodies = stepper->bodies;
    const body_set *awake = awake_set(stepper);
    for (uint32_t i = band->columns.first; i < band->columns.end; i++) {
        const column *column = &awake->columns.at[stepper->column_order.at[i]];
        for (uint32_t index = column[0].first; index < column[1].first; index++) {
            const body *body = &awake->bodies.at[index];
            if (index + PREFETCH_DISTANCE < awake->bodies.count)
                prefetch_shape(bodies, body + PREFETCH_DISTANCE);
            if (!(body->flags & BODY_SHAPE))
                continue;
            const pose pose = pose_of(bodies, body);
            stepper->stances.at[index] = (stance){.shape = pose.shape,
                                                  .turn = pose.turn,
                                                  .rim_radius = body_rim_radius(bodies, body),
                                                  .calm = is_calm(stepper, body, pose.turn)};
        }
    }
}
