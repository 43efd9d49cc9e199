/// What happened in the last step, and whether anything still moves.
#ifndef SILT_EVENT_H
#define SILT_EVENT_H

#include "joint.h"

SILT_BEGIN_DECLS

/// A body reports only what its definition's `reports` asks for, unless it says otherwise here.
enum {
    SILT_EVENT_HIT,            ///< `body` struck `other`, or the terrain. Projectiles always report it.
    SILT_EVENT_SENSOR_ENTERED, ///< `other` began to overlap the sensor `body`. Always reported.
    SILT_EVENT_SENSOR_LEFT,    ///< It ceased to, or either was removed. Always reported.
    SILT_EVENT_WORLD_LEFT,     ///< `body` passed an open edge, and is gone.
    SILT_EVENT_EXPIRED,        ///< The projectile `body` reached its lifetime, and is gone.
    SILT_EVENT_JOINT_BROKEN,   ///< `joint`, from `body` to `other`, is gone. Always reported.
    SILT_EVENT_LIQUID_ENTERED, ///< A quarter of `body`'s height has come to be in liquid.
    SILT_EVENT_LIQUID_LEFT,    ///< None of it is any more.
    SILT_EVENT_KIND_COUNT
};

/// Its ids may be stale by the time it is read, so it carries their user data too.
typedef struct silt_event {
    uint32_t kind;
    uint32_t material;     ///< Of the pixel that was hit, or the pixel liquid entered. Else air.
    silt_body body, other; ///< `other` is null for the terrain.
    uint64_t user_data, other_user_data;
    silt_joint joint;
    silt_point point; ///< Of a hit. Else the centre of the body that the event is about.
    silt_vec normal;  ///< Of a hit, pointing at `body`.
    float impulse;    ///< Of a hit, in mass times px/s. For a projectile, all its momentum.
    float speed;      ///< At which the two closed, in px/s.
} silt_event;

/// Reads the last step's events, ordered by kind and then by `body`; the order is the same on every machine.
/// Fails with SILT_ERROR_BUFFER, still giving `count`, if that is over `capacity`.
SILT_API silt_status silt_events_get_all(const silt_world *world, silt_event *events, size_t stride,
                                         uint32_t capacity, uint32_t *count);

/// The same events one at a time, for a loop that needs no buffer. They stay until the next step.
SILT_API uint32_t silt_event_count(const silt_world *world);
SILT_API silt_status silt_event_get(const silt_world *world, uint32_t index, silt_event *event, size_t size);

/// A name such as "hit" or "sensor_entered", in static storage. Null for an unknown kind.
SILT_API const char *silt_event_name(uint32_t kind);

enum {
    SILT_MOVING_BODIES = 1, ///< Some body has not been still for half a second.
    SILT_MOVING_PROJECTILES = 2,
    SILT_MOVING_PARTICLES = 4,
    SILT_MOVING_PIXELS = 8 ///< Some tile is awake: pixels fall, flow or burn.
};

/// Gives the SILT_MOVING_ bits of what still moves. Only bodies whose category shares a bit with `mask`
/// count, so that a lift that never stops need not hold up a turn.
SILT_API uint32_t silt_world_motion(const silt_world *world, uint32_t mask);

/// True if nothing at all moves.
SILT_API bool silt_world_at_rest(const silt_world *world);

SILT_END_DECLS

#endif
