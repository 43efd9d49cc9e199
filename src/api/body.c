// The public functions of body.h.
#include "base/abi.h"
#include "coupling/exchange.h"
#include "terrain/write.h"
#include "world/world.h"

#include <string.h>

static const double LARGEST_ANGLE = 1e6;
static const double LARGEST_FORCE = 1e20;

static const silt_body_def DEFAULT_DEF = {
    .struct_size = sizeof(silt_body_def),
    .radius = 4,
    .density = 1,
    .friction = 0.6F,
    .gravity_scale = 1,
    .category = 1,
    .mask = UINT32_MAX,
    .color = 0xe8e4dc,
};

void silt_body_def_init(silt_body_def *def, size_t size)
{
    sl_struct_out(def, size, &DEFAULT_DEF, sizeof DEFAULT_DEF);
}

static silt_status check_motion(const silt_world *world, const silt_body_def *def)
{
    TRY(sl_check_range("the position's x", def->position.x, 0, world->config.width));
    TRY(sl_check_range("the position's y", def->position.y, 0, world->config.height));
    TRY(sl_check_vec("velocity", def->velocity, SILT_MAX_SPEED));
    TRY(sl_check_range("angle", def->angle, -LARGEST_ANGLE, LARGEST_ANGLE));
    return sl_check_range("spin", def->spin, -SILT_MAX_SPEED, SILT_MAX_SPEED);
}

silt_status sl_check_body_settings(const silt_body_def *def)
{
    TRY(sl_check_range("type", def->type, SILT_BODY_DYNAMIC, SILT_BODY_PROJECTILE));
    TRY(sl_check_range("radius", def->radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS));
    TRY(sl_check_range("density", def->density, 0.001F, 1e6));
    TRY(sl_check_range("friction", def->friction, 0, 100));
    TRY(sl_check_range("restitution", def->restitution, 0, 1));
    TRY(sl_check_range("damping", def->damping, 0, 1000));
    TRY(sl_check_range("spin_damping", def->spin_damping, 0, 1000));
    TRY(sl_check_range("rolling_resistance", def->rolling_resistance, 0, 1));
    TRY(sl_check_range("gravity_scale", def->gravity_scale, -100, 100));
    TRY(sl_check_range("reports", def->reports, 0, SILT_REPORT_ALL));
    TRY(sl_check_range("lifetime", def->lifetime, 0, MAX_LIFETIME));
    TRY(sl_check_range("sensor", def->sensor, 0, 1));
    if (def->sensor && def->type >= SILT_BODY_WALKER)
        return FAIL(SILT_ERROR_ARGUMENT, "a walker or a projectile cannot be a sensor");
    return sl_check_range("color", def->color, 0, 0xffffff);
}

static silt_status read_def(const silt_world *world, const void *given, silt_body_def *def)
{
    *def = DEFAULT_DEF;
    TRY(sl_struct_in("def", def, sizeof *def, given));
    TRY(check_motion(world, def));
    return sl_check_body_settings(def);
}

silt_status sl_find_body(const silt_world *world, silt_body id, uint32_t *slot)
{
    *slot = bodies_slot(&world->bodies, id);
    if (*slot != NO_SLOT)
        return SILT_OK;
    return FAIL(SILT_ERROR_STALE, "body %#llx does not exist: it is null or was removed",
                (unsigned long long)id);
}

silt_status sl_find_optional_body(const silt_world *world, silt_body id, uint32_t *slot)
{
    *slot = NO_SLOT;
    return id ? sl_find_body(world, id, slot) : SILT_OK;
}

// Pixels make way for a body that appears, and close up where one was.
static void arrive(silt_world *world, uint32_t slot)
{
    const body body = *bodies_at(&world->bodies, slot);
    if (!(body.flags & BODY_INTANGIBLE) &&
        sl_terrain_may_have(&world->terrain, 1 << MASK_LOOSE, box_around(body.at, body.radius))) {
        sl_wake_pixels(&world->coupling, &body);
        sl_evict_pixels(&world->coupling, &body);
    }
}

static void depart(silt_world *world, uint32_t slot)
{
    const body *body = bodies_at(&world->bodies, slot);
    const box around = box_around(body->at, body->radius + 2);
    if (!(body->flags & BODY_INTANGIBLE) && sl_terrain_may_have(&world->terrain, 1 << MASK_LOOSE, around))
        sl_terrain_wake(&world->terrain, around);
}

static silt_status finish(silt_world *world)
{
    sl_world_after_edit(world);
    sl_bodies_sort_if_stale(&world->bodies);
    return SILT_OK;
}

static silt_status reserve(silt_world *world, const body_needs *needs)
{
    return sl_bodies_make_room(&world->bodies, needs) ? SILT_OK : FAIL_MEMORY();
}

silt_status silt_bodies_create(silt_world *world, const silt_body_def *defs, size_t stride, uint32_t count,
                               silt_body *bodies)
{
    ENTER(world);
    if (count > SILT_MAX_BODIES - world->bodies.count)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d bodies", SILT_MAX_BODIES);
    if (count > 0)
        REQUIRE(defs);
    silt_body_def def;
    body_needs needs = {0};
    for (uint32_t i = 0; i < count; i++) {
        const silt_status status = read_def(world, (const char *)defs + i * stride, &def);
        if (status != SILT_OK)
            return count == 1 ? status : FAIL(status, "body %u: %s", i, silt_error_message());
        needs_add(&needs, &def);
    }
    TRY(reserve(world, &needs));
    if (!sl_bodies_reserve_slots(&world->bodies, count))
        return FAIL_MEMORY();

    // All are sorted before any displaces pixels, which looks for its neighbours.
    index_array slots = {0};
    if (!ARRAY_RESIZE(&world->heap, slots, count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        (void)read_def(world, (const char *)defs + i * stride, &def);
        slots.at[i] = sl_bodies_create(&world->bodies, &def);
        if (bodies)
            bodies[i] = bodies_id(&world->bodies, slots.at[i]);
    }
    sl_bodies_sort_if_stale(&world->bodies);
    for (uint32_t i = 0; i < count; i++)
        arrive(world, slots.at[i]);
    ARRAY_FREE(&world->heap, slots);
    return finish(world);
}

silt_status silt_body_create(silt_world *world, const silt_body_def *def, silt_body *body)
{
    return silt_bodies_create(world, def, sizeof *def, 1, body);
}

silt_status silt_body_destroy(silt_world *world, silt_body body)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    depart(world, slot);
    sl_bodies_destroy(&world->bodies, slot);
    return finish(world);
}

bool silt_body_exists(const silt_world *world, silt_body body)
{
    return world && bodies_slot(&world->bodies, body) != NO_SLOT;
}

static void state_out(const bodies *bodies, uint32_t slot, silt_body_state *states, size_t stride,
                      size_t index)
{
    const body *body = bodies_at(bodies, slot);
    const silt_body_state state = {
        .id = bodies_id(bodies, slot),
        .user_data = bodies->cold.at[slot].user_data,
        .position = position_to_point(body->at),
        .previous_position = position_to_point(position_add(body->at, vec_scale(body->moved, -1))),
        .velocity = body->velocity,
        .angle = body->angle,
        .spin = body->spin,
        .radius = body->radius,
        .awake = bodies_set_of(bodies, slot) == SET_AWAKE || body->flags & BODY_PROJECTILE,
    };
    sl_record_out(states, stride, index, &state, sizeof state);
}

silt_status silt_bodies_get(const silt_world *world, const silt_body *bodies, uint32_t count,
                            silt_body_state *states, size_t stride)
{
    ENTER(world);
    TRY(sl_check_buffer(states, stride, count, count));
    if (count > 0)
        REQUIRE(bodies);
    uint32_t slot;
    for (uint32_t i = 0; i < count; i++)
        TRY(sl_find_body(world, bodies[i], &slot));
    for (uint32_t i = 0; i < count; i++)
        state_out(&world->bodies, bodies_slot(&world->bodies, bodies[i]), states, stride, i);
    return SILT_OK;
}

silt_status silt_body_get(const silt_world *world, silt_body body, silt_body_state *state, size_t size)
{
    return silt_bodies_get(world, &body, 1, state, size);
}

silt_status silt_bodies_get_all(const silt_world *world, silt_body_state *states, size_t stride,
                                uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    const bodies *bodies = &world->bodies;
    *count = bodies->count;
    TRY(sl_check_buffer(states, stride, capacity, *count));
    for (uint32_t slot = 0, index = 0; slot < bodies->places.count; slot++)
        if (bodies->places.at[slot] != NO_PLACE)
            state_out(bodies, slot, states, stride, index++);
    return SILT_OK;
}

silt_status silt_body_get_def(const silt_world *world, silt_body body, silt_body_def *def, size_t size)
{
    ENTER(world);
    REQUIRE(def);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    const silt_body_def whole = sl_bodies_describe(&world->bodies, slot);
    sl_struct_out(def, size, &whole, sizeof whole);
    return SILT_OK;
}

static void redefine(silt_world *world, uint32_t slot, const silt_body_def *def)
{
    depart(world, slot);
    sl_bodies_redefine(&world->bodies, slot, def);
    arrive(world, slot);
}

silt_status silt_body_set_def(silt_world *world, silt_body body, const silt_body_def *def)
{
    ENTER(world);
    uint32_t slot;
    body_needs needs = {0};
    silt_body_def whole;
    TRY(sl_find_body(world, body, &slot));
    TRY(read_def(world, def, &whole));
    needs_add(&needs, &whole);
    TRY(reserve(world, &needs));
    redefine(world, slot, &whole);
    return finish(world);
}

// The definition of a body, with the motion of one of the caller's states.
static silt_status read_state(const silt_world *world, const void *given, uint32_t *slot, silt_body_def *def)
{
    silt_body_state state;
    memcpy(&state, given, offsetof(silt_body_state, radius));
    TRY(sl_find_body(world, state.id, slot));
    *def = sl_bodies_describe(&world->bodies, *slot);
    def->position = state.position;
    def->velocity = state.velocity;
    def->angle = state.angle;
    def->spin = state.spin;
    return check_motion(world, def);
}

silt_status silt_bodies_set(silt_world *world, const silt_body_state *states, size_t stride, uint32_t count)
{
    ENTER(world);
    TRY(sl_check_buffer(states, stride, count, count));
    if (stride < offsetof(silt_body_state, radius) || count > SILT_MAX_BODIES)
        return FAIL(SILT_ERROR_ARGUMENT, "the stride is less than a state, or the count is over %d",
                    SILT_MAX_BODIES);
    uint32_t slot;
    body_needs needs = {0};
    silt_body_def def;
    for (uint32_t i = 0; i < count; i++) {
        TRY(read_state(world, (const char *)states + i * stride, &slot, &def));
        needs_add(&needs, &def);
    }
    TRY(reserve(world, &needs));
    for (uint32_t i = 0; i < count; i++) {
        (void)read_state(world, (const char *)states + i * stride, &slot, &def);
        redefine(world, slot, &def);
        sl_bodies_sort_if_stale(&world->bodies);
    }
    return finish(world);
}

silt_status silt_body_set_position(silt_world *world, silt_body body, silt_point position)
{
    silt_body_state state;
    TRY(silt_body_get(world, body, &state, sizeof state));
    state.position = position;
    return silt_bodies_set(world, &state, sizeof state, 1);
}

body *sl_wake_body(silt_world *world, uint32_t slot)
{
    sl_bodies_wake(&world->bodies, slot);
    sl_bodies_sort_if_stale(&world->bodies);
    return bodies_at(&world->bodies, slot);
}

silt_status silt_body_set_velocity(silt_world *world, silt_body body, silt_vec velocity, float spin)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_vec("velocity", velocity, SILT_MAX_SPEED));
    TRY(sl_check_range("spin", spin, -SILT_MAX_SPEED, SILT_MAX_SPEED));
    if (bodies_set_of(&world->bodies, slot) == SET_STATIC)
        return FAIL(SILT_ERROR_ARGUMENT, "a static body has no velocity");
    struct body *record = sl_wake_body(world, slot);
    record->velocity = velocity;
    record->spin = spin;
    return SILT_OK;
}

silt_status silt_body_apply_force(silt_world *world, silt_body body, silt_vec force, float torque)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_vec("force", force, LARGEST_FORCE));
    TRY(sl_check_range("torque", torque, -LARGEST_FORCE, LARGEST_FORCE));
    if (bodies_at(&world->bodies, slot)->inverse_mass == 0 || (force.x == 0 && force.y == 0 && torque == 0))
        return SILT_OK;
    sl_wake_body(world, slot)->flags |= BODY_HAS_FORCES;
    cold_data *cold = &world->bodies.cold.at[slot];
    cold->force = vec_add(cold->force, force);
    cold->torque += torque;
    return SILT_OK;
}

silt_status silt_body_apply_impulse(silt_world *world, silt_body body, silt_vec impulse,
                                    float angular_impulse)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_vec("impulse", impulse, LARGEST_FORCE));
    TRY(sl_check_range("angular_impulse", angular_impulse, -LARGEST_FORCE, LARGEST_FORCE));
    if (bodies_at(&world->bodies, slot)->inverse_mass == 0)
        return SILT_OK;
    struct body *record = sl_wake_body(world, slot);
    record->velocity =
        vec_clamp(vec_add_scaled(record->velocity, impulse, record->inverse_mass), SILT_MAX_SPEED);
    record->spin = clamp_f(record->spin + 2 * angular_impulse * record->inverse_mass / square(record->radius),
                           -SILT_MAX_SPEED, SILT_MAX_SPEED);
    return SILT_OK;
}

silt_status silt_body_wake(silt_world *world, silt_body body)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    sl_wake_body(world, slot);
    return SILT_OK;
}
