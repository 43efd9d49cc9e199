// Turning definitions into bodies and back, and keeping their components in step.
#include "bodies/lifecycle.h"

#include "bodies/actors/routes.h"
#include "bodies/actors/walkers.h"
#include "bodies/joints/joints.h"
#include "bodies/solver/sleep.h"

bool sl_bodies_make_room(bodies *bodies, const body_needs *needs)
{
    uint32_t slots = bodies->places.count;
    for (set_name set = 0; set < SET_COUNT; set++) {
        if (needs->records[set] > 0 && !sl_bodies_reserve(bodies, set, needs->records[set]))
            return false;
        slots += needs->records[set];
    }
    if (needs->shapes > 0 && !sl_shape_table_reserve(&bodies->shapes, bodies->places.count + needs->shapes))
        return false;
    components *components = &bodies->components;
    return ARRAY_RESERVE(bodies->heap, components->fallen, components->fallen.count + needs->shapes) &&
           ARRAY_RESERVE(bodies->heap, components->reacting, components->reacting.count + needs->shapes) &&
           TABLE_RESERVE(bodies->heap, components->walkers, needs->walkers, slots) &&
           TABLE_RESERVE(bodies->heap, components->detectors, needs->detectors, slots);
}

static void wake_around(bodies *bodies, const body *body)
{
    if (!(body->flags & BODY_INTANGIBLE))
        sl_bodies_wake_near(bodies, box_around(body->at, body->radius));
}

static uint16_t flags_for(const silt_body_def *def)
{
    static const uint16_t OF_TYPE[] = {[SILT_BODY_KINEMATIC] = BODY_KINEMATIC,
                                       [SILT_BODY_WALKER] = BODY_WALKER,
                                       [SILT_BODY_PROJECTILE] = BODY_PROJECTILE};
    return (uint16_t)(OF_TYPE[def->type] | (def->sensor ? BODY_SENSOR : 0) |
                      def->reports << BODY_REPORTS_SHIFT);
}

// Adds the components that a body's new flags call for, and removes those that they no longer do. A body that
// is being destroyed has only the flag BODY_REMOVED.
static void update_components(bodies *bodies, uint32_t slot, uint32_t old_flags, uint32_t flags)
{
    components *components = &bodies->components;
    if (flags & (BODY_REMOVED | BODY_PROJECTILE))
        sl_joints_destroy_attached(bodies, slot);
    else
        sl_joints_wake_attached(bodies, slot);

    if (flags & BODY_WALKER)
        sl_walker_attach(bodies, slot);
    else if (old_flags & BODY_WALKER)
        TABLE_REMOVE(components->walkers, slot);

    if (flags & BODY_HAS_DETECTOR)
        TABLE_INSERT(components->detectors, &(detector){.slot = slot})->checks_left =
            flags & BODY_REPORTS_LIQUID ? LIQUID_CHECKS : 0;
    else if (old_flags & BODY_HAS_DETECTOR)
        TABLE_REMOVE(components->detectors, slot);

    if (old_flags & BODY_KINEMATIC && !(flags & BODY_KINEMATIC))
        sl_route_remove(bodies, slot);

    if (old_flags & BODY_SHAPE && flags & BODY_REMOVED) {
        sl_mark_remove(&components->fallen, slot);
        sl_mark_remove(&components->reacting, slot);
    }
}

// Fills a slot from a definition. `old_flags` are those of the body that it replaces, or 0.
static void apply_definition(bodies *bodies, uint32_t slot, const silt_body_def *def, uint32_t old_flags)
{
    cold_data *cold = &bodies->cold.at[slot];
    cold->user_data = def->user_data;
    cold->shooter = def->shooter;
    cold->lifetime = def->lifetime;
    cold->density = def->density;
    cold->friction = def->friction;
    cold->damping = def->damping;
    cold->spin_damping = def->spin_damping;
    cold->gravity_scale = def->gravity_scale;
    cold->type = def->type;
    cold->color = def->color;
    cold->next = NO_SLOT;
    cold->searched = (searched_pose){{0, 0}, {0, 0}};
    // A walker has no friction, so that no wall can hold it up. See actors/walkers.c.
    const float friction = def->type == SILT_BODY_WALKER ? 0 : def->friction;
    bodies->surfaces.at[slot] =
        (surface){sqrtf(friction), def->restitution, def->rolling_resistance, def->mask};

    const bool moves = def->type != SILT_BODY_STATIC;
    const bool has_mass = moves && def->type != SILT_BODY_KINEMATIC;
    const shape *shape = bodies_shape(bodies, slot);
    const float mass =
        shape ? def->density * (float)shape->pixel_count : def->density * PI * square(def->radius);
    const body body = {
        .at = position_from_point(def->position),
        .velocity = moves ? def->velocity : (vec){0, 0},
        .spin = moves ? def->spin : 0,
        .angle = wrap_angle(def->angle),
        .radius = shape ? shape->radius : def->radius,
        .inverse_mass = has_mass ? 1 / mass : 0,
        .slot = slot,
        .category = def->category,
        .flags = flags_for(def) | (shape ? BODY_SHAPE : 0) |
                 (has_mass && has_forces_or_damping(cold) ? BODY_HAS_FORCES : 0),
    };
    sl_bodies_add_to_set(bodies, set_for_type(def->type), &body);
    update_components(bodies, slot, old_flags, body.flags);
    if (!moves)
        wake_around(bodies, &body);
}

uint32_t sl_bodies_create(bodies *bodies, const silt_body_def *def)
{
    return sl_bodies_create_shape(bodies, def, NULL);
}

uint32_t sl_bodies_create_shape(bodies *bodies, const silt_body_def *def, shape *shape)
{
    uint32_t slot = bodies->free_slot;
    if (slot == NO_SLOT) {
        slot = bodies->places.count;
        bodies->places.count = bodies->surfaces.count = bodies->cold.count = slot + 1;
        bodies->cold.at[slot] = (cold_data){.generation = 1};
    } else {
        bodies->free_slot = bodies->cold.at[slot].next;
    }
    bodies->count++;
    sl_shape_table_set(&bodies->shapes, slot, shape);
    if (shape)
        sl_mark_add(&bodies->components.reacting, slot);
    apply_definition(bodies, slot, def, 0);
    return slot;
}

// Takes a body out of its set and wakes whatever may have rested on it. Returns the flags that it had.
static uint32_t detach_body(bodies *bodies, uint32_t slot)
{
    sl_bodies_wake(bodies, slot);
    const body old = *bodies_at(bodies, slot);
    sl_bodies_remove_from_set(bodies, slot);
    wake_around(bodies, &old);
    return old.flags;
}

void sl_bodies_redefine(bodies *bodies, uint32_t slot, const silt_body_def *def)
{
    apply_definition(bodies, slot, def, detach_body(bodies, slot));
}

void sl_bodies_destroy(bodies *bodies, uint32_t slot)
{
    update_components(bodies, slot, bodies_at(bodies, slot)->flags, BODY_REMOVED);
    detach_body(bodies, slot);
    sl_shape_table_set(&bodies->shapes, slot, NULL);
    bodies->count--;
    cold_data *cold = &bodies->cold.at[slot];
    *cold = (struct cold_data){.generation = cold->generation + 1, .next = NO_SLOT};
    bodies->surfaces.at[slot] = (surface){0};
    // A slot whose generations have run out is retired, so that an old id can never come back to life.
    if (cold->generation != 0) {
        cold->next = bodies->free_slot;
        bodies->free_slot = slot;
    }
}

silt_body_def sl_bodies_describe(const bodies *bodies, uint32_t slot)
{
    const body *body = bodies_at(bodies, slot);
    const cold_data *cold = &bodies->cold.at[slot];
    const surface *surface = &bodies->surfaces.at[slot];
    return (silt_body_def){
        .struct_size = sizeof(silt_body_def),
        .type = cold->type,
        .position = position_to_point(body->at),
        .velocity = body->velocity,
        .angle = body->angle,
        .spin = body->spin,
        .radius = min_f(body->radius, SILT_MAX_RADIUS),
        .density = cold->density,
        .friction = cold->friction,
        .restitution = surface->restitution,
        .damping = cold->damping,
        .spin_damping = cold->spin_damping,
        .rolling_resistance = surface->rolling_resistance,
        .gravity_scale = cold->gravity_scale,
        .category = body->category,
        .mask = surface->mask,
        .color = cold->color,
        .reports = body->flags >> BODY_REPORTS_SHIFT & REPORT_BITS,
        .user_data = cold->user_data,
        .shooter = cold->shooter,
        .lifetime = cold->lifetime,
        .sensor = !!(body->flags & BODY_SENSOR),
    };
}
