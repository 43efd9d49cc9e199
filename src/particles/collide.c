#include "particles/collide.h"

#include "base/random.h"
#include "terrain/contact.h"
#include "terrain/read.h"

#include <stdlib.h>

enum {
    WEDGED_STEPS = 256,
    WALL_GAP = PARTICLE_ONE / 4 // a particle stops this short of a pixel
};

// px: how far particles may enter a body. The grid lets liquid through between two that touch, so they must
// too, or they would be strained out and pile up there.
static const float BODY_INSET = 0.6F;
static const float CALM_SECONDS = 0.3F;
static const float DEBRIS_BOUNCE = 0.25F, DEBRIS_SLIP = 0.6F; // the shares of its speed that a hit leaves
static const float DEBRIS_LANDING_SPEED = 60;                 // px/s
static const float DEBRIS_LIQUID_DRAG = 8;                    // per second, in pixel liquid

static void report(const surroundings *near, particle_command particle_command)
{
    (void)ARRAY_PUSH(near->fluid->heap, near->space->commands, particle_command);
}

static int32_t to_units(float px)
{
    return floor_i(px * PARTICLE_ONE + 0.5F);
}

// What a move ran into.
typedef struct blow {
    bool hit;
    cell pixel;
    vec normal;
} blow;

// Moves along one axis, through open pixels only. Taking the axes in turn, a particle cannot pass between two
// pixels that touch at a corner.
static void sweep_axis(const terrain *terrain, particle_motion *motion, int axis, int32_t units, blow *blow)
{
    int32_t *coordinate = axis ? &motion->y : &motion->x;
    const int32_t start = *coordinate, goal = start + units, step = units < 0 ? -1 : 1;
    cell at = particle_pixel(motion);
    int32_t *pixel = axis ? &at.y : &at.x;
    while (*pixel != (goal + step * WALL_GAP) >> PARTICLE_SHIFT && units != 0) {
        *pixel += step;
        if (!terrain_has(terrain, MASK_SOLID, at))
            continue;
        const int32_t stop = (*pixel + (step < 0)) * PARTICLE_ONE - step * WALL_GAP;
        *coordinate = step > 0 ? max_i(stop, start) : min_i(stop, start);
        *blow = (struct blow){true, at, axis ? (vec){0, (float)-step} : (vec){(float)-step, 0}};
        return;
    }
    *coordinate = goal;
}

static blow sweep(const terrain *terrain, particle_motion *motion, vec move)
{
    // Short legs keep the two sides of each close to the true line.
    const int32_t legs = 1 + (int32_t)(min_f(fabsf(move.x), fabsf(move.y)) / 2);
    const int32_t dx = to_units(move.x / (float)legs), dy = to_units(move.y / (float)legs);
    blow blow = {0};
    for (int32_t leg = 0; leg < legs; leg++) {
        sweep_axis(terrain, motion, 0, dx, &blow);
        sweep_axis(terrain, motion, 1, dy, &blow);
    }
    return blow;
}

#define EACH_SUSPECT(index, bodies, suspects)                                                                \
    EACH_BIT (index##_first, suspects)                                                                       \
        for (uint32_t index = (uint32_t)index##_first; (index) < (bodies)->count; (index) += SUSPECT_BITS)

static float hull_radius(const collider *body)
{
    return body->radius - min_f(BODY_INSET, body->radius / 4);
}

// Bends a move so that it ends outside the bodies. Gives true if it touched one.
static bool avoid_bodies(const colliders *bodies, particle_motion *motion, journey *journey)
{
    const position start = particle_position(motion);
    bool touched = false;
    EACH_SUSPECT (i, bodies, journey->suspects) {
        const collider *body = &bodies->at[i];
        const vec before = position_sub(start, body->at), after = vec_add(before, journey->move);
        if (vec_dot(after, after) >= square(hull_radius(body)))
            continue;
        // It leaves on the side that it came in, even if it would have passed the centre.
        const vec normal = vec_unit_or(vec_dot(before, after) < 0 ? before : after, (vec){0, -1});
        journey->move = vec_sub(vec_scale(normal, hull_radius(body)), before);
        const float closing = vec_dot(vec_sub(body->velocity, motion->velocity), normal);
        motion->velocity = vec_add_scaled(motion->velocity, normal, max_f(closing, 0));
        touched = true;
    }
    return touched;
}

// A particle that the terrain or another body held inside a body squirts out along whichever axis is open.
static void squeeze_out(const terrain *terrain, const collider *body, particle_motion *motion)
{
    const float radius = hull_radius(body);
    for (int axis = 0; axis < 2; axis++) {
        const vec offset = position_sub(particle_position(motion), body->at);
        if (vec_dot(offset, offset) >= square(radius - 0.25F))
            return;
        const float along = axis ? offset.y : offset.x, across = axis ? offset.x : offset.y;
        const float rim = sqrtf(square(radius) - square(across));
        sweep_axis(terrain, motion, axis, to_units((along < 0 ? -rim : rim) - along), &(blow){0});
    }
}

static void rebound(const terrain *terrain, particle_motion *motion, const blow *blow, bool liquid)
{
    const vec normal = sl_terrain_normal(terrain, MASK_SOLID, blow->pixel, blow->normal);
    const float closing = max_f(-vec_dot(motion->velocity, normal), 0);
    motion->velocity = vec_add_scaled(motion->velocity, normal, closing);
    if (!liquid)
        motion->velocity =
            vec_add_scaled(vec_scale(motion->velocity, DEBRIS_SLIP), normal, closing * DEBRIS_BOUNCE);
}

// Slow bulk liquid is only resting on the pixel liquid, or leaning on it, and is set back. Gives false if it
// has to join it.
static bool stay_afloat(const fluid *fluid, particle_motion *motion, const particle_motion *before)
{
    const terrain *terrain = fluid->particles->terrain;
    const cell was = particle_pixel(before), now = particle_pixel(motion);
    const cell ways[] = {{now.x, was.y}, {was.x, now.y}, was};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const bool near = abs(now.x - was.x) + abs(now.y - was.y) <= 2 || i == 2;
        if (!near || terrain_has(terrain, MASK_LIQUID, ways[i]) || terrain_has(terrain, MASK_SOLID, ways[i]))
            continue;
        if (i != 0)
            motion->x = before->x, motion->velocity.x = 0;
        if (i != 1)
            motion->y = before->y, motion->velocity.y = 0;
        return true;
    }
    // The surface has risen over it, as the particles beside it became pixels.
    for (cell at = {was.x, was.y - 1};
         at.y >= max_i(was.y - fluid->width, 0) && !terrain_has(terrain, MASK_SOLID, at); at.y--) {
        if (!terrain_has(terrain, MASK_LIQUID, at)) {
            motion->x = before->x;
            motion->y = at.y * PARTICLE_ONE + PARTICLE_ONE / 2;
            return true;
        }
    }
    return false;
}

static bool is_supported(const fluid *fluid, cell at, bool liquid)
{
    const terrain *terrain = fluid->particles->terrain;
    for (int32_t depth = 1; depth <= (liquid ? fluid->width : 1); depth++) {
        const cell under = {at.x, at.y + depth};
        if (terrain_has(terrain, MASK_SOLID, under) || (liquid && terrain_has(terrain, MASK_LIQUID, under)))
            return true;
    }
    return false;
}

static bool lies_on_body(const surroundings *near, const particle_motion *motion, uint32_t suspects)
{
    const float drop = (float)near->fluid->particles->size;
    EACH_SUSPECT (i, &near->space->colliders, suspects) {
        const collider *body = &near->space->colliders.at[i];
        const vec under = vec_add(position_sub(particle_position(motion), body->at), (vec){0, drop});
        if (under.y < drop && vec_length(under) < body->radius + drop &&
            vec_length(body->velocity) < REST_SPEED)
            return true;
    }
    return false;
}

// The grid holds liquid a little off what it lies against, so a particle feels for that: downward on half of
// the steps, and else any way.
static cell feel_around(const fluid *fluid, uint32_t index, cell at)
{
    static const cell WAYS[] = {{0, 1}, {0, 1}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    const cell way = WAYS[hash_join(fluid->rules.key, index) % COUNT_OF(WAYS)];
    const page *page = NULL;
    for (int32_t i = 0; i < fluid->width; i++) {
        const cell next = {at.x + way.x, at.y + way.y};
        page = page ? page : terrain_page(fluid->particles->terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
        const int32_t row = at.y & (TILE - 1);
        if ((page->masks[MASK_LIQUID][row] | page->masks[MASK_SOLID][row]) >> (at.x & (TILE - 1)) & 1)
            break;
        page = ((at.x ^ next.x) | (at.y ^ next.y)) >> TILE_SHIFT ? NULL : page;
        at = next;
    }
    return at;
}

static void look_for_reaction(const surroundings *near, uint32_t index, cell at)
{
    const fluid *fluid = near->fluid;
    const uint32_t other = terrain_pixel(fluid->particles->terrain, at).material;
    if (other != SILT_AIR && fluid->reaction_of[fluid->particles->payloads.at[index].material][other])
        report(near, (particle_command){.kind = COMMAND_REACT_WITH_PIXEL, .index = index, .at = at});
}

// Debris lands once a hit leaves it slow, and liquid once it has been calm for a while. Both need something
// to lie on.
static bool comes_to_rest(const surroundings *near, uint32_t index, bool hit, uint32_t suspects)
{
    const fluid *fluid = near->fluid;
    const particle_motion *motion = &fluid->particles->motions.at[index];
    const particle_payload *payload = &fluid->particles->payloads.at[index];
    const bool liquid = fluid->substances[payload->material].liquid;
    const bool rest_steps =
        (float)payload->rest_steps >= min_f(CALM_SECONDS / fluid->rules.seconds, MAX_REST_STEPS);
    const bool stopped = !liquid && hit && vec_length(motion->velocity) < DEBRIS_LANDING_SPEED;
    // One that has long been still on nothing that can be seen may be wedged between things.
    const bool wedged =
        payload->rest_steps >= MAX_REST_STEPS && hash_join(fluid->rules.key, index) % WEDGED_STEPS == 0;
    return fluid->settle && (rest_steps || stopped) &&
           (fluid->rules.gravity.y <= 0 || is_supported(fluid, particle_pixel(motion), liquid) ||
            lies_on_body(near, motion, suspects) || wedged);
}

// If there turns out to be no room, the particle waits where it is.
static void merge(const surroundings *near, uint32_t index)
{
    particles *particles = near->fluid->particles;
    particles->motions.at[index].velocity = (vec){0, 0};
    particles->payloads.at[index].rest_steps = count_rest_step(particles->payloads.at[index].rest_steps);
    report(near, (particle_command){.kind = COMMAND_SETTLE, .index = index});
}

// In the crack between a body and pixel liquid, particles would circle for ever.
static bool is_in_crack(const terrain *terrain, cell at, uint32_t suspects)
{
    uint64_t liquid = 0;
    for (int32_t y = at.y - 1; y <= at.y + 1 && suspects; y++)
        liquid |= terrain_bits(terrain, MASK_LIQUID, at.x - 1, y);
    return liquid & bit_span(0, 3);
}

void sl_move_carefully(const surroundings *near, uint32_t index, journey journey)
{
    const fluid *fluid = near->fluid;
    const terrain *terrain = fluid->particles->terrain;
    particle_motion *motion = &fluid->particles->motions.at[index];
    particle_payload *payload = &fluid->particles->payloads.at[index];
    const substance *substance = &fluid->substances[payload->material];
    if (terrain_has(terrain, MASK_SOLID, particle_pixel(motion))) {
        merge(near, index);
        return;
    }

    const particle_motion before = *motion;
    const bool on_body = avoid_bodies(&near->space->colliders, motion, &journey);
    const blow blow = sweep(terrain, motion, journey.move);
    EACH_SUSPECT (i, &near->space->colliders, on_body ? journey.suspects : 0)
        squeeze_out(terrain, &near->space->colliders.at[i], motion);
    if (blow.hit)
        rebound(terrain, motion, &blow, substance->liquid);
    const cell at = particle_pixel(motion);
    if (!box_holds(terrain->bounds, at)) {
        payload->pixels = 0;
        near->space->lost++;
        return;
    }
    if (substance->reacts) {
        if (terrain_has(terrain, MASK_LOOSE, at) && !terrain_has(terrain, MASK_LIQUID, at))
            look_for_reaction(near, index, at);
        look_for_reaction(near, index, blow.hit ? blow.pixel : feel_around(fluid, index, at));
    }

    if (substance->liquid && fluid->settle && is_in_crack(terrain, at, journey.suspects)) {
        merge(near, index);
        return;
    }
    if (terrain_has(terrain, MASK_LIQUID, at)) {
        if (!substance->liquid) {
            motion->velocity =
                vec_scale(motion->velocity, 1 / (1 + DEBRIS_LIQUID_DRAG * fluid->rules.seconds));
        } else if (!journey.in_bulk || !stay_afloat(fluid, motion, &before)) {
            merge(near, index);
            return;
        }
    }
    const vec moved = position_sub(particle_position(motion), particle_position(&before));
    payload->rest_steps =
        vec_length(moved) < REST_SPEED * fluid->rules.seconds ? count_rest_step(payload->rest_steps) : 0;
    if (comes_to_rest(near, index, blow.hit, journey.suspects))
        report(near, (particle_command){.kind = COMMAND_SETTLE, .index = index});
}

void sl_find_reacting_pairs(const surroundings *near, span particles)
{
    const fluid *fluid = near->fluid;
    const particle_payload *payloads = fluid->particles->payloads.at;
    uint32_t last[CELLS];
    uint64_t seen = 0;
    for (uint32_t i = particles.first; i < particles.end; i++) {
        const int32_t cell = payloads[i].cell & CELL_INDEX;
        if (payloads[i].cell & CELL_NONE)
            continue;
        if (seen >> cell & 1 && fluid->reaction_of[payloads[i].material][payloads[last[cell]].material])
            report(near,
                   (particle_command){.kind = COMMAND_REACT_WITH_PARTICLE, .index = i, .other = last[cell]});
        seen |= bit(cell);
        last[cell] = i;
    }
}
