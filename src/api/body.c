// The public functions of body.h.
#include "api/body_arguments.h"
#include "bodies/control.h"
#include "bodies/freezing.h"
#include "bodies/store/body_def.h"
#include "world/body_edit.h"

void silt_body_def_init(silt_body_def *def, size_t size)
{
    sl_struct_out(def, size, &sl_default_body_def, sizeof sl_default_body_def);
}

static silt_status reserve(silt_world *world, const body_needs *needs)
{
    return sl_world_reserve_bodies(world, needs) ? SILT_OK : FAIL_MEMORY();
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
        const silt_status status =
            sl_read_body_def(world, (const char *)defs + i * stride, NULL, false, &def);
        if (status != SILT_OK)
            return count == 1 ? status : FAIL(status, "body %u: %s", i, silt_error_message());
        needs_add(&needs, &def);
    }
    TRY(reserve(world, &needs));
    if (!sl_bodies_reserve_slots(&world->bodies, count))
        return FAIL_MEMORY();

    for (uint32_t i = 0; i < count; i++) {
        (void)sl_read_body_def(world, (const char *)defs + i * stride, NULL, false, &def);
        const uint32_t slot = sl_world_create_body(world, &def);
        if (bodies)
            bodies[i] = bodies_id(&world->bodies, slot);
    }
    sl_world_after_body_edits(world);
    return SILT_OK;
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
    sl_world_destroy_body(world, slot);
    sl_world_after_body_edits(world);
    return SILT_OK;
}

bool silt_body_exists(const silt_world *world, silt_body body)
{
    return world && bodies_slot(&world->bodies, body) != NO_SLOT;
}

static void state_out(const bodies *bodies, uint32_t slot, silt_body_state *states, size_t stride,
                      size_t index)
{
    const body *body = bodies_at(bodies, slot);
    const bool frozen = sl_body_is_frozen(bodies, body);
    const silt_body_state state = {
        .id = bodies_id(bodies, slot),
        .user_data = bodies->cold.at[slot].user_data,
        .position = position_to_point(body->at),
        .previous_position = position_to_point(position_add(body->at, vec_scale(body->moved, -1))),
        .velocity = body->velocity,
        .angle = body->angle,
        .spin = body->spin,
        .radius = body->radius,
        .awake = bodies_set_of(bodies, slot) == SET_AWAKE || (body->flags & BODY_PROJECTILE && !frozen),
        .previous_angle = frozen ? body->angle : body->angle - body->spin * bodies->config->step_seconds,
        .frozen = frozen,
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

silt_status silt_body_set_def(silt_world *world, silt_body body, const silt_body_def *def)
{
    ENTER(world);
    uint32_t slot;
    body_needs needs = {0};
    silt_body_def whole;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_read_body_def(world, def, bodies_at(&world->bodies, slot), bodies_shape(&world->bodies, slot),
                         &whole));
    needs_add(&needs, &whole);
    TRY(reserve(world, &needs));
    sl_world_redefine_body(world, slot, &whole);
    sl_world_after_body_edits(world);
    return SILT_OK;
}

// Gives the definition of the body that one of the caller's states names, with that state's position and
// motion.
static silt_status read_state(const silt_world *world, const silt_body_state *states, size_t stride,
                              uint32_t index, uint32_t *slot, silt_body_def *def)
{
    silt_body_state state = {0};
    sl_record_in(&state, sizeof state, states, stride, index);
    TRY(sl_find_body(world, state.id, slot));
    *def = sl_bodies_describe(&world->bodies, *slot);
    def->position = state.position;
    def->velocity = state.velocity;
    def->angle = state.angle;
    def->spin = state.spin;
    return sl_check_motion(world, def, bodies_at(&world->bodies, *slot));
}

silt_status silt_bodies_set(silt_world *world, const silt_body_state *states, size_t stride, uint32_t count)
{
    ENTER(world);
    TRY(sl_check_buffer(states, stride, count, count));
    if (stride < MIN_SIZE_OF_BODY_STATE)
        return FAIL(SILT_ERROR_ARGUMENT, "the stride is less than a state");
    if (count > SILT_MAX_BODIES)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d bodies", SILT_MAX_BODIES);
    uint32_t slot;
    body_needs needs = {0};
    silt_body_def def;
    for (uint32_t i = 0; i < count; i++) {
        TRY(read_state(world, states, stride, i, &slot, &def));
        needs_add(&needs, &def);
    }
    TRY(reserve(world, &needs));
    for (uint32_t i = 0; i < count; i++) {
        (void)read_state(world, states, stride, i, &slot, &def);
        sl_world_redefine_body(world, slot, &def);
        sl_bodies_sort_if_stale(&world->bodies);
    }
    sl_world_after_body_edits(world);
    return SILT_OK;
}

silt_status silt_body_set_position(silt_world *world, silt_body body, silt_point position)
{
    silt_body_state state;
    TRY(silt_body_get(world, body, &state, sizeof state));
    state.position = position;
    return silt_bodies_set(world, &state, sizeof state, 1);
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
    sl_route_remove_if_arrived(&world->bodies, slot);
    struct body *record = sl_wake_body(&world->bodies, slot);
    record->velocity = velocity;
    record->spin = spin;
    return SILT_OK;
}

silt_status silt_body_apply_force(silt_world *world, silt_body body, silt_vec force, float torque)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_vec("force", force, MAX_LOAD));
    TRY(sl_check_range("torque", torque, -MAX_LOAD, MAX_LOAD));
    sl_body_apply_force(&world->bodies, slot, force, torque);
    return SILT_OK;
}

silt_status silt_body_apply_impulse(silt_world *world, silt_body body, silt_vec impulse,
                                    float angular_impulse)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_vec("impulse", impulse, MAX_LOAD));
    TRY(sl_check_range("angular_impulse", angular_impulse, -MAX_LOAD, MAX_LOAD));
    sl_body_apply_impulse(&world->bodies, slot, impulse, angular_impulse);
    return SILT_OK;
}

silt_status silt_body_get_mass(const silt_world *world, silt_body body, silt_mass *mass, size_t size)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_check_buffer(mass, size, 1, 1));
    TRY(sl_find_body(world, body, &slot));
    const struct body *record = bodies_at(&world->bodies, slot);
    const shape *shape = bodies_shape(&world->bodies, slot);
    silt_mass whole = {.mass = record->inverse_mass > 0 ? 1 / record->inverse_mass : 0};
    whole.inertia = whole.mass * square(shape ? shape->mass.rim_radius : record->radius) / 2;
    sl_record_out(mass, size, 0, &whole, sizeof whole);
    return SILT_OK;
}

silt_status silt_body_apply_impulse_at(silt_world *world, silt_body body, silt_vec impulse, silt_point point)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    TRY(sl_check_vec("impulse", impulse, MAX_LOAD));
    TRY(sl_check_point("point", point));
    const vec arm = position_sub(position_from_point(point), bodies_at(&world->bodies, slot)->at);
    sl_body_apply_impulse(&world->bodies, slot, impulse, vec_dot(vec_perp(arm), impulse));
    return SILT_OK;
}

silt_status silt_body_wake(silt_world *world, silt_body body)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    sl_wake_body(&world->bodies, slot);
    return SILT_OK;
}
