// Collisions of a particle with terrain, bodies and pixel liquid.
#include "particles/collide.h"

#include "particles/deflect.h"
#include "particles/react.h"
#include "particles/rest.h"
#include "terrain/contact.h"
#include "terrain/read.h"

#include <stdlib.h>

enum {
    MAX_SLIDE = 2 // px: after a longer move, sliding along one axis could jump a wall
};

// The fractions of its normal and its tangential speed that debris keeps in a hit. They stop it within a few
// bounces.
static const float DEBRIS_BOUNCE = 0.25F, DEBRIS_SLIP = 0.6F;
// Per second: the drag on debris in pixel liquid, which matches that in particle liquid.
static const float DEBRIS_LIQUID_DRAG = 8;

// A cell's wall is taken for the one that was hit if the cosine between their normals is over this.
static const float SAME_WALL_COSINE = 0.4F;

// Following the surface stops at a wall, so a step one pixel wide beside one seems level. A drop would stay
// on it for ever, so its normal is tilted toward the open side.
static vec tilt_ledge(const terrain *terrain, cell ground, vec normal)
{
    if (normal.x != 0)
        return normal;
    const uint64_t floor = terrain_bits(terrain, MASK_SOLID, ground.x - 1, ground.y),
                   above = terrain_bits(terrain, MASK_SOLID, ground.x - 1, ground.y + (int32_t)normal.y);
    const bool falls_left = !((floor | above) & bit(0)) && above & bit(2),
               falls_right = !((floor | above) & bit(2)) && above & bit(0);
    return falls_left || falls_right ? vec_unit_or((vec){falls_left ? -1.0F : 1.0F, normal.y}, normal)
                                     : normal;
}

// Bulk liquid meets the same wall as the pressure does: the one that closes its cell's faces. That is far
// cheaper than following the surface, which spray and debris do.
static vec wall_normal(const move_worker *worker, uint32_t cell, const wall_hit *contact, bool in_bulk)
{
    if (in_bulk) {
        const field *open = worker->block->walls->open;
        const vec normal = vec_unit_or(
            (vec){open[RIGHT].at[cell] - open[LEFT].at[cell], open[DOWN].at[cell] - open[UP].at[cell]},
            (vec){0, 0});
        if (vec_dot(normal, contact->normal) > SAME_WALL_COSINE)
            return normal;
    }
    const terrain *terrain = worker->fluid->particles->terrain;
    return tilt_ledge(terrain, contact->pixel,
                      sl_terrain_normal(terrain, MASK_SOLID, contact->pixel, contact->normal));
}

static void rebound(particle_motion *motion, vec normal, bool liquid)
{
    const float closing = max_f(-vec_dot(motion->velocity, normal), 0);
    motion->velocity = vec_add_scaled(motion->velocity, normal, closing);
    if (!liquid)
        motion->velocity =
            vec_add_scaled(vec_scale(motion->velocity, DEBRIS_SLIP), normal, closing * DEBRIS_BOUNCE);
}

static bool is_open(const terrain *terrain, cell at)
{
    return !terrain_has(terrain, MASK_LIQUID, at) && !terrain_has(terrain, MASK_SOLID, at);
}

// Moves a particle of bulk liquid back out of pixel liquid, on which it is only resting or leaning. Returns
// false if there is no way out, and it must then become pixels.
static bool leave_pixel_liquid(const fluid *fluid, particle_motion *motion, const particle_motion *before)
{
    const terrain *terrain = fluid->particles->terrain;
    const cell was = particle_pixel(before), now = particle_pixel(motion);
    const bool moved_little = abs(now.x - was.x) + abs(now.y - was.y) <= MAX_SLIDE;
    const bool keep_x = moved_little && is_open(terrain, (cell){now.x, was.y});
    const bool keep_y = !keep_x && moved_little && is_open(terrain, (cell){was.x, now.y});
    if (keep_x || keep_y || is_open(terrain, was)) {
        if (!keep_x) {
            motion->x = before->x;
            motion->velocity.x = 0;
        }
        if (!keep_y) {
            motion->y = before->y;
            motion->velocity.y = 0;
        }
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

// Stops a particle and asks for it to become pixels. If there is no space for them, it waits where it is.
static void force_settle(const move_worker *worker, uint32_t index)
{
    particles *particles = worker->fluid->particles;
    particles->motions.at[index].velocity = (vec){0, 0};
    particles->payloads.at[index].rest_steps = count_rest_step(particles->payloads.at[index].rest_steps);
    defer_command(worker, (particle_command){.kind = COMMAND_SETTLE, .index = index});
}

// Returns true in the gap between a body and pixel liquid, where a particle would circle for ever.
static bool is_in_crack(const terrain *terrain, cell at, bool by_body)
{
    uint64_t liquid = 0;
    for (int32_t y = at.y - 1; y <= at.y + 1 && by_body; y++)
        liquid |= terrain_bits(terrain, MASK_LIQUID, at.x - 1, y);
    return liquid & bit_span(0, 3);
}

void sl_move_with_collisions(const move_worker *worker, uint32_t index, planned_move plan)
{
    const fluid *fluid = worker->fluid;
    const terrain *terrain = fluid->particles->terrain;
    particle_motion *motion = &fluid->particles->motions.at[index];
    particle_payload *payload = &fluid->particles->payloads.at[index];
    const particle_material *material = &fluid->materials.of[payload->material];
    if (terrain_has(terrain, MASK_SOLID, particle_pixel(motion))) {
        force_settle(worker, index);
        return;
    }

    const particle_motion before = *motion;
    const wall_hit contact = plan.candidates.all
                                 ? sl_move_among_bodies(worker, motion, plan.move, plan.candidates)
                                 : sl_sweep_particle(terrain, motion, plan.move);
    const cell at = particle_pixel(motion);
    if (contact.hit)
        rebound(motion, wall_normal(worker, payload->cell, &contact, plan.in_bulk), material->liquid);
    if (!box_holds(terrain->bounds, at)) {
        payload->pixels = 0;
        worker->space->lost++;
        return;
    }
    if (worker->may_react && material->reacts)
        sl_find_reacting_pixels(worker, index, at, contact.hit ? &contact.pixel : NULL);

    if (material->liquid && fluid->settle &&
        is_in_crack(terrain, at, plan.candidates.all || plan.by_pebble)) {
        force_settle(worker, index);
        return;
    }
    if (terrain_has(terrain, MASK_LIQUID, at)) {
        if (!material->liquid) {
            motion->velocity =
                vec_scale(motion->velocity, 1 / (1 + DEBRIS_LIQUID_DRAG * fluid->rules.seconds));
        } else if (!plan.in_bulk || !leave_pixel_liquid(fluid, motion, &before)) {
            force_settle(worker, index);
            return;
        }
    }
    const vec moved = position_sub(particle_position(motion), particle_position(&before));
    // One that is only jostled, as in the crease between two bodies, is at rest too.
    const float squared_move = min_f(vec_dot(moved, moved), vec_dot(plan.move, plan.move));
    payload->rest_steps = squared_move < square(worker->rest_move) ? count_rest_step(payload->rest_steps) : 0;
    const bool may_settle = fluid->settle && (payload->rest_steps > 0 || contact.hit);
    if (may_settle && sl_should_settle(worker, index, contact.hit, plan.candidates.all))
        defer_command(worker, (particle_command){.kind = COMMAND_SETTLE, .index = index});
}
