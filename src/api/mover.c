// The public functions of mover.h.
#include "api/body_arguments.h"
#include "bodies/control.h"

void silt_gait_init(silt_gait *gait, size_t size)
{
    sl_struct_out(gait, size, &sl_default_gait, sizeof sl_default_gait);
}

static silt_status find_walker(const silt_world *world, silt_body id, walker **walker)
{
    uint32_t slot;
    TRY(sl_find_body(world, id, &slot));
    *walker = bodies_walker(&world->bodies, slot);
    return *walker ? SILT_OK
                   : FAIL(SILT_ERROR_ARGUMENT, "body %#llx is not a walker", (unsigned long long)id);
}

silt_status silt_walker_set_gait(silt_world *world, silt_body walker, const silt_gait *gait)
{
    ENTER(world);
    struct walker *record;
    TRY(find_walker(world, walker, &record));
    silt_gait whole = sl_default_gait;
    TRY(sl_struct_in("gait", &whole, sizeof whole, gait));
    TRY(sl_check_range("step_height", whole.step_height, 0, SILT_MAX_RADIUS));
    TRY(sl_check_range("slope_limit", whole.slope_limit, 0, MAX_SLOPE_LIMIT));
    TRY(sl_check_range("acceleration", whole.acceleration, 0, MAX_WALK_ACCELERATION));
    TRY(sl_check_range("air_acceleration", whole.air_acceleration, 0, MAX_WALK_ACCELERATION));
    TRY(sl_check_range("wading", whole.wading, 0, MAX_WADING));
    walker_set_gait(record, &whole);
    sl_wake_body(&world->bodies, record->slot);
    return SILT_OK;
}

silt_status silt_walker_get_gait(const silt_world *world, silt_body walker, silt_gait *gait, size_t size)
{
    REQUIRE(world);
    REQUIRE(gait);
    struct walker *record;
    TRY(find_walker(world, walker, &record));
    const silt_gait whole = {.step_height = record->step_height,
                             .slope_limit = record->slope_limit,
                             .acceleration = record->acceleration,
                             .air_acceleration = record->air_acceleration,
                             .wading = record->wading};
    sl_struct_out(gait, size, &whole, sizeof whole);
    return SILT_OK;
}

silt_status silt_walker_get(const silt_world *world, silt_body walker, silt_walker_state *state, size_t size)
{
    REQUIRE(world);
    REQUIRE(state);
    struct walker *record;
    TRY(find_walker(world, walker, &record));
    silt_walker_state whole = {.speed = record->speed, .blocked = record->blocked};
    if (record->ground_kind != GROUND_NONE) {
        whole.grounded = 1;
        whole.material = record->material;
        whole.ground = record->ground;
        whole.normal = record->normal;
    }
    sl_record_out(state, size, 0, &whole, sizeof whole);
    return SILT_OK;
}

silt_status silt_walker_walk(silt_world *world, silt_body walker, float speed)
{
    ENTER(world);
    struct walker *record;
    TRY(find_walker(world, walker, &record));
    TRY(sl_check_range("speed", speed, -MAX_WALK_SPEED, MAX_WALK_SPEED));
    if (speed != record->speed)
        sl_wake_body(&world->bodies, record->slot);
    record->speed = speed;
    bodies_mark_record_dirty(&world->bodies, record->slot); // 0 and -0 are equal, but hash differently
    return SILT_OK;
}

silt_status silt_walker_jump(silt_world *world, silt_body walker, float speed)
{
    ENTER(world);
    struct walker *record;
    TRY(find_walker(world, walker, &record));
    TRY(sl_check_range("speed", speed, 0, SILT_MAX_SPEED));
    sl_walker_jump(&world->bodies, record, speed);
    return SILT_OK;
}

static silt_status find_kinematic(const silt_world *world, silt_body id, uint32_t *slot)
{
    TRY(sl_find_body(world, id, slot));
    return bodies_at(&world->bodies, *slot)->flags & BODY_KINEMATIC
               ? SILT_OK
               : FAIL(SILT_ERROR_ARGUMENT, "body %#llx is not kinematic", (unsigned long long)id);
}

silt_status silt_body_move_to(silt_world *world, silt_body body, silt_point position, float angle)
{
    ENTER(world);
    uint32_t slot;
    TRY(find_kinematic(world, body, &slot));
    TRY(sl_check_in_world(world, "position", position));
    TRY(sl_check_range("angle", angle, -MAX_ANGLE, MAX_ANGLE));
    const float rate = 1 / world->config.step_seconds;
    const vec velocity =
        vec_scale(position_sub(position_from_point(position), bodies_at(&world->bodies, slot)->at), rate);
    TRY(sl_check_range("the speed that would reach the position", vec_length(velocity), 0, SILT_MAX_SPEED));
    const route target = {
        .slot = slot, .count = 1, .mode = SILT_ROUTE_ONCE, .speed = SILT_MAX_SPEED, .is_target = 1};
    if (!sl_route_set(&world->bodies, target, &position))
        return FAIL_MEMORY();
    struct body *record = sl_wake_body(&world->bodies, slot);
    record->velocity = velocity;
    record->spin = wrap_angle(wrap_angle(angle) - record->angle) * rate;
    return SILT_OK;
}

silt_status silt_body_set_route(silt_world *world, silt_body body, const silt_point *points, uint32_t count,
                                float speed, uint32_t mode)
{
    ENTER(world);
    uint32_t slot;
    TRY(find_kinematic(world, body, &slot));
    if (count > SILT_MAX_ROUTE_POINTS)
        return FAIL(SILT_ERROR_LIMIT, "a route has at most %d points", SILT_MAX_ROUTE_POINTS);
    if (count > 0)
        REQUIRE(points);
    TRY(sl_check_range("speed", speed, 0, SILT_MAX_SPEED));
    TRY(sl_check_range("mode", mode, SILT_ROUTE_ONCE, SILT_ROUTE_SHUTTLE));
    for (uint32_t i = 0; i < count; i++)
        TRY(sl_check_in_world(world, "a point of the route", points[i]));
    if (!sl_route_set(&world->bodies, (route){.slot = slot, .count = count, .mode = mode, .speed = speed},
                      points))
        return FAIL_MEMORY();
    sl_wake_body(&world->bodies, slot)->velocity = (vec){0, 0};
    return SILT_OK;
}
