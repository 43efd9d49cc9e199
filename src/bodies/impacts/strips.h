// Cutting the world into strips whose impacts can be resolved side by side.
#pragma once

#include "bodies/impacts/paths.h"

// A fast body's extent is replaced by one of these, since it is found by its path instead.
#define IN_PATH_GRID (-1.0F)
#define ROAMING (-2.0F) // it has also gone beyond the strips' margin

// Makes empty strips for the bands' forecasts. If there are few, the whole world's strip is the only one and
// takes every band. Returns false if memory runs out.
bool sl_cut_strips(stepper *stepper);

// Returns the strip that a forecast lies in, or the whole world's if that one may not strike its bodies.
strip *sl_strip_for(const stepper *stepper, const impact_forecast *forecast);

// Returns true if a path leads further sideways from where its body began the step than a strip can follow.
static inline bool roams(const stepper *stepper, const body *body, path path)
{
    const float start = position_sub(path.from, body->at).x, end = start + path.pace.x * (1 - path.time);
    return max_f(fabsf(start), fabsf(end)) > stepper->impacts.strip_margin;
}

// An impact changes nothing in a body that it cannot move, so any strip may strike that.
static inline bool may_strike(const stepper *stepper, const strip *strip, const body *body)
{
    if (strip == whole_world(stepper) || body->inverse_mass == 0)
        return true;
    const uint32_t index = awake_index(stepper, body);
    const int32_t x = position_pixel(body->at).x;
    return index != NO_SLOT && x >= strip->left && x < strip->right && stepper->extents.at[index] != ROAMING;
}
