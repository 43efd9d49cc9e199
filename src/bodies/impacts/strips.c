// Choosing strips so that two which run at the same time share no body.
//
// Every second strip runs at once, so a whole strip lies between any two that are running. A strip strikes
// bodies that begin the step up to one margin outside it. Their paths lead at most one margin further, and
// meet the paths of bodies that begin at most one margin beyond that. The strip on the far side strikes up to
// one margin outside itself too. With two more for the bodies' own size, a strip must be six margins wide.
#include "bodies/impacts/strips.h"

enum {
    // Enough strips to feed many cores, but none with so few impacts that it is not worth a dispatch.
    // Narrower strips leave more overlap: 64 of them tripled that of a swarm.
    WANTED_STRIPS = 24,
    MIN_STRIP_FORECASTS = 32,
    MIN_FORECASTS = 128, // fewer than this in all are resolved in strict order
    MARGINS_PER_STRIP = 6,
    MIN_MARGIN =
        12 // px; few bodies go further sideways in a step, and it covers the room around a path's box
};

static bool add_strip(stepper *stepper, uint32_t first_band)
{
    impact_state *impacts = &stepper->impacts;
    if (!ARRAY_RESERVE_ZEROED(stepper->bodies->heap, impacts->strips, impacts->strips.count + 1))
        return false;
    strip *strip = &impacts->strips.at[impacts->strips.count++];
    strip->bands = (span){first_band, stepper->bands.count};
    strip->queue.count = strip->struck.count = strip->hits.count = 0;
    strip->postponed.count = strip->departed.count = 0;
    strip->out_of_memory = false;
    return true;
}

// The outermost strips have no outer border.
static void set_borders(stepper *stepper, int32_t margin)
{
    const band *bands = stepper->bands.at;
    for (uint32_t i = WHOLE_WORLD + 1; i < stepper->impacts.strips.count; i++) {
        strip *strip = &stepper->impacts.strips.at[i];
        strip->left = strip->bands.first > 0 ? bands[strip->bands.first].left - margin : INT32_MIN;
        strip->right =
            strip->bands.end < stepper->bands.count ? bands[strip->bands.end].left + margin : INT32_MAX;
    }
    stepper->impacts.strip_margin = (float)margin;
}

bool sl_cut_strips(stepper *stepper)
{
    impact_state *impacts = &stepper->impacts;
    const body_set *awake = awake_set(stepper);
    const band *bands = stepper->bands.at;
    const int32_t min_width =
        MARGINS_PER_STRIP * max_i(awake->levels[awake->level_count - 1].width, MIN_MARGIN);
    impacts->strips.count = 0;
    for (int made = 0; made < 2; made++)
        if (!add_strip(stepper, 0))
            return false;

    uint32_t total = 0;
    for (uint32_t i = 0; i < stepper->bands.count; i++)
        total += bands[i].forecasts.count;
    const uint32_t wanted = max_u(total / WANTED_STRIPS, MIN_STRIP_FORECASTS);
    int32_t narrowest = INT32_MAX;
    uint32_t held = 0;
    for (uint32_t next = 1; next < stepper->bands.count && total >= MIN_FORECASTS; next++) {
        strip *last = &impacts->strips.at[impacts->strips.count - 1];
        const int32_t width = bands[next].left - bands[last->bands.first].left;
        held += bands[next - 1].forecasts.count;
        if (held < wanted || width < min_width)
            continue;
        last->bands.end = next;
        narrowest = min_i(narrowest, width);
        held = 0;
        if (!add_strip(stepper, next))
            return false;
    }
    if (narrowest == INT32_MAX)
        impacts->strips.count = 1;
    else
        whole_world(stepper)->bands = (span){0, 0};
    set_borders(stepper, narrowest / MARGINS_PER_STRIP);
    return true;
}

strip *sl_strip_for(const stepper *stepper, const impact_forecast *forecast)
{
    strip *const world = whole_world(stepper);
    const body *a = forecast->bodies[0], *b = forecast->bodies[1];
    const int32_t x = position_pixel((a->inverse_mass > 0 || !b ? a : b)->at).x;
    strip *found = world + stepper->impacts.strips.count - 1;
    while (found > world + 1 && x < stepper->bands.at[found->bands.first].left)
        found--;
    return may_strike(stepper, found, a) && (!b || may_strike(stepper, found, b)) ? found : world;
}
