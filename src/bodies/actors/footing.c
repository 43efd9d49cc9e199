#include "bodies/actors/footing.h"

#include "bodies/actors/gait.h"
#include "bodies/contacts/sweep.h"
#include "bodies/contacts/terrain.h"
#include "bodies/query/overlap.h"
#include "bodies/shapes/upright.h"
#include "terrain/contact.h"
#include "terrain/overlap.h"
#include "terrain/read.h"

enum {
    MAX_FOOTHOLDS = 8 // the bodies that a walker feels at once: the lowest of those that it touches
};

// In px/s. This is the limit of LIFT_SPEED on top of a body. It is higher because bodies jostle.
static const float PARTING_SPEED = 10;

// A body in its way blocks a walker that makes less than this fraction of its speed.
static const float HELD_BACK = 0.1F;

// A surface that a walker touches.
typedef struct foothold {
    const body *body; // null for the terrain
    vec normal;
    vec velocity; // of a shape's surface there, or of a circle's centre
} foothold;

typedef struct ground_query {
    const bodies *bodies;
    const body *body;
    uint32_t count;
    foothold footholds[MAX_FOOTHOLDS + MAX_PUSHES];
    uint32_t burying; // the bodies that hold its centre
} ground_query;

// Lower surfaces come first, and a tie goes to the lower slot, so the order of the search does not matter.
static bool foothold_precedes(foothold a, foothold b)
{
    return a.normal.y < b.normal.y || (a.normal.y == b.normal.y && a.body->slot < b.body->slot);
}

static void insert_foothold(ground_query *query, foothold found)
{
    uint32_t place = query->count;
    for (; place > 0 && foothold_precedes(found, query->footholds[place - 1]); place--)
        query->footholds[place] = query->footholds[place - 1];
    query->footholds[place] = found;
    query->count = min_u(query->count + 1, MAX_FOOTHOLDS);
}

// Adds the footholds on a body when either it or the walker is a shape.
static void add_shape_footholds(ground_query *query, const body *other)
{
    const body *body = query->body;
    if (other == body || !bodies_collide(query->bodies, body, other))
        return;
    const collider first = collider_of(query->bodies, body, 0), second = collider_of(query->bodies, other, 0);
    touch touch;
    find_touch(query->bodies->jobs, &first, &second, (vec){0, 0}, &touch);
    for (const touch_point *point = touch.points; point < touch.points + touch.count; point++) {
        const vec normal = vec_scale(point->normal, -1),
                  arm = vec_add(position_sub(body->at, other->at), point->at);
        const vec velocity = other->flags & BODY_SHAPE ? body_velocity_at(other, arm) : other->velocity;
        if (!point->doubtful && point->separation <= CONTACT_MARGIN &&
            vec_dot(vec_sub(body->velocity, velocity), normal) <= PARTING_SPEED)
            insert_foothold(query, (foothold){other, normal, velocity});
    }
}

static bool add_foothold(void *context, const body *other)
{
    ground_query *query = context;
    const body *body = query->body;
    if ((body->flags | other->flags) & BODY_SHAPE) {
        add_shape_footholds(query, other);
        return true;
    }
    const vec offset = position_sub(body->at, other->at), normal = vec_unit_or(offset, (vec){0, 1});
    if (vec_length(offset) < other->radius && ++query->burying == BURYING_BODIES) {
        query->count = 0; // deep in a heap it has no footing, and searching on would cost as much as the heap
        return false;
    }
    if (other == body || vec_length(offset) - body->radius - other->radius > CONTACT_MARGIN ||
        !bodies_collide(query->bodies, body, other) ||
        vec_dot(vec_sub(body->velocity, other->velocity), normal) > PARTING_SPEED)
        return true;
    insert_foothold(query, (foothold){other, normal, other->velocity});
    return true;
}

static void add_terrain_footholds(ground_query *query)
{
    const terrain *terrain = query->bodies->terrain;
    const body *body = query->body;
    if (body->flags & BODY_SHAPE || terrain_has(terrain, MASK_SOLID, position_pixel(body->at)))
        return;
    push_vector pushes[MAX_PUSHES];
    const uint32_t count = sl_terrain_push_vectors(terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    for (uint32_t i = 0; i < count; i++)
        query->footholds[query->count++] = (foothold){.normal = pushes[i].normal};
}

static void stand_on_body(const bodies *bodies, walker *walker, foothold ground, vec normal)
{
    const body *other = ground.body;
    const float rim =
        (other->flags & (BODY_KINEMATIC | BODY_SHAPE)) == BODY_KINEMATIC ? other->spin * other->radius : 0;
    walker->ground_kind = GROUND_BODY;
    walker->ground = bodies_id(bodies, other->slot);
    walker->normal = normal;
    walker->material = SILT_AIR;
    walker->ground_velocity =
        vec_clamp(vec_add_scaled(ground.velocity, vec_perp(ground.normal), rim), SILT_MAX_SPEED);
}

// A walker stands on the body whose surface is most level. As on the terrain, two steep faces that form a V
// also bear it, and one of them may be the terrain's.
static void find_footing(ground_query *query, walker *walker)
{
    const foothold *footholds = query->footholds;
    const uint32_t body_count = query->count;
    if (is_walkable(walker, footholds[0].normal)) {
        stand_on_body(query->bodies, walker, footholds[0], footholds[0].normal);
        return;
    }
    add_terrain_footholds(query);
    for (uint32_t i = 0; i < body_count; i++) {
        for (uint32_t j = i + 1; j < query->count; j++) {
            if (is_walkable(walker,
                            vec_unit_or(vec_add(footholds[i].normal, footholds[j].normal), (vec){0, 1}))) {
                stand_on_body(query->bodies, walker, footholds[i], (vec){0, -1});
                return;
            }
        }
    }
}

static void feel_bodies(const bodies *bodies, walker *walker)
{
    const body *body = bodies_at(bodies, walker->slot);
    const bool held_back = walker->speed != 0 && body->velocity.x / walker->speed < HELD_BACK;
    if (walker->ground_kind != GROUND_NONE && !held_back)
        return;
    ground_query query = {.bodies = bodies, .body = body};
    sl_bodies_visit(bodies, box_around(body->at, body->radius + CONTACT_MARGIN), add_foothold, &query);
    for (uint32_t i = 0; i < query.count && held_back; i++) {
        const vec normal = query.footholds[i].normal;
        walker->blocked |= normal.x * walker->speed < 0 && !is_walkable(walker, normal);
    }
    if (walker->ground_kind == GROUND_NONE && query.count > 0)
        find_footing(&query, walker);
}

static void find_ground_bodies(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    const span own = block_span(block, WALKERS_PER_BLOCK, stepper->walkers.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        walker *walker = bodies_walker(bodies, stepper->walkers.at[i]);
        if (!walker)
            continue; // it has left the world
        if (walker->ground_kind == GROUND_NONE || bodies_set_of(bodies, walker->slot) == SET_AWAKE)
            feel_bodies(bodies, walker);
    }
}

void sl_find_ground_bodies(stepper *stepper)
{
    sl_jobs_run(stepper->bodies->jobs, "bodies.footholds", find_ground_bodies, stepper,
                divide_up(stepper->walkers.count, WALKERS_PER_BLOCK));
}
