// Each surface that a particle's path meets allows only a half-plane of moves. Pushing the particle out of
// one body after another would work it through the seam between two. So the half-planes are kept, and the
// move is the nearest one that all of them allow. It is then tested again, since it may meet something new.
#include "particles/deflect.h"

#include "terrain/contact.h"

enum {
    MAX_ROUNDS = 6 // of testing a move; a corner between two bodies and a wall takes four
};

// In px: how much further than it or a body moves a particle may be squeezed out of a closing gap in one
// step.
static const float MAX_SQUEEZE = 4;
// Two surfaces count as parallel if the sine of the angle between them is less than this.
static const float MIN_SINE = 1e-4F;
// In px. A move may fall this far short of a half-plane, because of rounding.
static const float TOLERANCE = 1e-3F;

// It allows the moves whose dot product with `normal` is at least `least`.
typedef struct barrier {
    vec normal;
    float least;
    const collider *body; // null for terrain
    bool crushing;        // no move satisfies both it and a later barrier, so it is ignored
} barrier;

typedef struct path {
    const move_worker *worker;
    position start;
    vec wanted; // the move to stay nearest to, which the candidates were chosen for
    candidate_masks candidates;
    uint32_t count;
    barrier barriers[2 * MAX_ROUNDS];
} path;

static bool is_crushing(const path *path, const collider *body)
{
    for (uint32_t i = 0; i < path->count; i++)
        if (path->barriers[i].body == body && path->barriers[i].crushing)
            return true;
    return false;
}

// Finds the first body that a move meets. Returns false if there is none.
static bool find_barrier(const path *path, vec move, barrier *found)
{
    const colliders *bodies = &path->worker->space->colliders;
    const vec deflection = vec_sub(move, path->wanted);
    const float deflected = vec_dot(deflection, deflection);
    uint32_t candidates = deflected <= square(CLOSE_MARGIN) ? path->candidates.close : path->candidates.all;
    if (deflected > square(CANDIDATE_MARGIN))
        candidates = UINT32_MAX;
    const float length = fabsf(move.x) + fabsf(move.y);
    float first = INFINITY;
    EACH_CANDIDATE (i, bodies, candidates) {
        const collider *body = &bodies->at[i];
        const vec offset = position_sub(path->start, body->at);
        const float reach = body->extent + length + fabsf(body->moved.x) + fabsf(body->moved.y);
        outline_hit hit;
        if (vec_dot(offset, offset) > square(reach) ||
            !body->geometry->sweep(body, vec_add(offset, body->moved), vec_add(offset, move), &hit) ||
            hit.fraction >= first || is_crushing(path, body))
            continue;
        first = hit.fraction;
        *found = (barrier){hit.normal, vec_dot(hit.normal, move) + hit.depth, body, false};
    }
    return first < INFINITY;
}

static float shortfall(const barrier *barrier, vec move)
{
    return barrier->least - vec_dot(barrier->normal, move);
}

// Adds a barrier, and returns the best move, given that `move` was the best without it. If the new barrier
// forbids that one, the best lies on its edge, within the stretch that the other barriers allow.
static vec add_barrier(path *path, barrier added, vec move)
{
    const uint32_t others = path->count;
    path->barriers[path->count++] = added;
    if (shortfall(&added, move) <= 0)
        return move;
    const vec nearest = vec_add_scaled(path->wanted, added.normal, shortfall(&added, path->wanted));
    const vec along = vec_perp(added.normal);
    float max = vec_length(path->wanted) + MAX_SQUEEZE;
    for (uint32_t i = 0; i <= others; i++)
        max += path->barriers[i].body ? vec_length(path->barriers[i].body->moved) : 0;
    float min = -max;
    for (uint32_t i = 0; i < others; i++) {
        const barrier *other = &path->barriers[i];
        const float slope = vec_dot(other->normal, along);
        if (other->crushing || fabsf(slope) < MIN_SINE)
            continue;
        const float edge = clamp_f(shortfall(other, nearest) / slope, min, max);
        min = slope > 0 ? edge : min;
        max = slope > 0 ? max : edge;
    }
    move = vec_add_scaled(nearest, along, clamp_f(0, min, max));
    for (uint32_t i = 0; i < others; i++)
        path->barriers[i].crushing |= shortfall(&path->barriers[i], move) > TOLERANCE;
    return move;
}

// Takes away the part of a particle's velocity that runs into the bodies that it met.
static void stop_against_bodies(const path *path, particle_motion *motion)
{
    for (const barrier *barrier = path->barriers; barrier < &path->barriers[path->count]; barrier++) {
        if (!barrier->body)
            continue;
        const vec offset = position_sub(particle_position(motion), barrier->body->at);
        const float closing =
            vec_dot(vec_sub(collider_velocity_at(barrier->body, offset), motion->velocity), barrier->normal);
        motion->velocity = vec_add_scaled(motion->velocity, barrier->normal, max_f(closing, 0));
    }
}

// Sets `end` to `start` moved along a path that is clear. Returns the terrain that was last met.
static wall_hit follow(path *path, const particle_motion *start, particle_motion *end)
{
    const terrain *terrain = path->worker->fluid->particles->terrain;
    vec move = path->wanted;
    wall_hit met = {0};
    barrier next = {0};
    const collider *last = NULL;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (find_barrier(path, move, &next)) {
            move = add_barrier(path, next, move);
            last = next.body;
            continue;
        }
        *end = *start;
        const wall_hit wall = sl_sweep_particle(terrain, end, move);
        const vec slid = position_sub(particle_position(end), path->start);
        met = wall.hit ? wall : met;
        if (!wall.hit || !find_barrier(path, slid, &next))
            return met;
        // Terrain has the last word, so its barrier comes last, and the body gives way if they leave no room.
        const vec normal = sl_terrain_normal(terrain, MASK_SOLID, wall.pixel, wall.normal);
        move = add_barrier(path, next, move);
        move = add_barrier(path, (barrier){.normal = normal, .least = vec_dot(normal, slid)}, move);
        last = next.body;
    }
    // No clear move was found, but a particle that goes along with a body cannot cross it.
    *end = *start;
    const wall_hit wall = sl_sweep_particle(terrain, end, last ? last->moved : move);
    return wall.hit ? wall : met;
}

wall_hit sl_move_among_bodies(const move_worker *worker, particle_motion *motion, vec wanted,
                              candidate_masks candidates)
{
    const particle_motion start = *motion;
    path path;
    path.worker = worker;
    path.start = particle_position(&start);
    path.wanted = wanted;
    path.candidates = candidates;
    path.count = 0;
    const wall_hit met = follow(&path, &start, motion);
    stop_against_bodies(&path, motion);
    return met;
}
