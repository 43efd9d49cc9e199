// The public functions of query.h that choose targets.
#include "base/abi.h"
#include "world/world.h"

#include <string.h>

static const double MAX_HEALTH = 1e20;

void silt_targeting_init(silt_targeting *targeting, size_t size, uint32_t mask)
{
    const silt_targeting defaults = {.masks = {mask}, .health_stride = sizeof(silt_health)};
    sl_struct_out(targeting, size, &defaults, sizeof defaults);
}

static silt_status check_records(const char *name, const void *records, size_t stride, size_t min,
                                 uint32_t count)
{
    if (count > SILT_MAX_BATCH)
        return FAIL(SILT_ERROR_LIMIT, "a batch holds at most %d %s", SILT_MAX_BATCH, name);
    if (count > 0 && (!records || stride < min))
        return FAIL(SILT_ERROR_ARGUMENT, "%s is null, or its stride is under %zu bytes", name, min);
    return SILT_OK;
}

static silt_status read_seeker(const silt_world *world, const void *record, seeker *seeker)
{
    silt_seeker given;
    memcpy(&given, record, sizeof given);
    TRY(sl_check_in_range("position", given.position));
    TRY(sl_check_range("range", given.range, 0, SILT_MAX_RANGE));
    TRY(sl_check_range("damage", given.damage, 0, MAX_HEALTH));
    *seeker = (struct seeker){
        .position = given.position, .target = NO_SLOT, .range = given.range, .damage = given.damage};
    return sl_find_optional_body(world, given.self, &seeker->self);
}

static silt_status read_health(const silt_world *world, const void *record, float *healths)
{
    silt_health given;
    memcpy(&given, record, offsetof(silt_health, reserved));
    uint32_t slot;
    TRY(sl_find_body(world, given.body, &slot));
    TRY(sl_check_range("health", given.health, -MAX_HEALTH, MAX_HEALTH));
    healths[slot] = given.health;
    return SILT_OK;
}

static silt_status read_healths(silt_world *world, const silt_targeting *targeting)
{
    target_query *target_query = &world->target_query;
    target_query->spreads_fire = targeting->health_count > 0;
    if (!ARRAY_RESIZE(&world->heap, target_query->healths,
                      target_query->spreads_fire ? world->bodies.places.count : 0))
        return FAIL_MEMORY();
    for (uint32_t slot = 0; slot < target_query->healths.count; slot++)
        target_query->healths.at[slot] = INFINITY;
    for (uint32_t i = 0; i < targeting->health_count; i++) {
        const char *record = (const char *)targeting->healths + (size_t)i * targeting->health_stride;
        const silt_status status = read_health(world, record, target_query->healths.at);
        if (status != SILT_OK)
            return FAIL(status, "health %u: %s", i, silt_error_message());
    }
    return SILT_OK;
}

static silt_status read_seekers(silt_world *world, const silt_seeker *seekers, size_t stride, uint32_t count)
{
    if (!ARRAY_RESIZE(&world->heap, world->target_query.seekers, count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        const silt_status status =
            read_seeker(world, (const char *)seekers + i * stride, &world->target_query.seekers.at[i]);
        if (status != SILT_OK)
            return FAIL(status, "seeker %u: %s", i, silt_error_message());
    }
    return SILT_OK;
}

silt_status silt_find_targets(silt_world *world, const silt_targeting *targeting, const silt_seeker *seekers,
                              size_t stride, uint32_t count, silt_body *targets)
{
    ENTER(world);
    silt_targeting rules;
    silt_targeting_init(&rules, sizeof rules, 0);
    TRY(sl_struct_in("targeting", &rules, sizeof rules, targeting));
    TRY(sl_check_range("stops", rules.stops, 0, SILT_STOP_OPAQUE | SILT_STOP_SOLID));
    TRY(check_records("seekers", seekers, stride, sizeof *seekers, count));
    TRY(check_records("healths", rules.healths, rules.health_stride, offsetof(silt_health, reserved),
                      rules.health_count));
    if (count > 0)
        REQUIRE(targets);
    TRY(read_seekers(world, seekers, stride, count));
    TRY(read_healths(world, &rules));

    target_query *target_query = &world->target_query;
    target_query->bodies = &world->bodies;
    target_query->occluder_masks = masks_for_stops(rules.stops);
    if (count > 0 && !sl_target_query_run(target_query, rules.masks))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = target_query->seekers.at[i].target;
        targets[i] = slot == NO_SLOT ? 0 : bodies_id(&world->bodies, slot);
    }
    return SILT_OK;
}
