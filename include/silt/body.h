/// Rigid circles. Each is a uniform disc.
///
/// Two bodies collide when each one's `category` shares a bit with the other's `mask`; masks do not affect
/// terrain. A contact has the geometric mean of the two frictions and the larger restitution.
#ifndef SILT_BODY_H
#define SILT_BODY_H

#include "core.h"

SILT_BEGIN_DECLS

/// Names a body. Zero is null. Once the body is gone its id gives SILT_ERROR_STALE and never names another.
typedef uint64_t silt_body;

#define SILT_MIN_RADIUS 0.5F
#define SILT_MAX_RADIUS 512.0F
#define SILT_MAX_SPEED 100000.0F ///< px/s along each axis. Faster bodies are slowed to it.

enum {
    SILT_MAX_BODIES = 4194304
};

enum {
    SILT_BODY_DYNAMIC,   ///< Moved by gravity, forces and contacts.
    SILT_BODY_KINEMATIC, ///< Moves as it is told, through terrain too, and pushes dynamic bodies.
    SILT_BODY_STATIC,    ///< Never moves.
    SILT_BODY_WALKER,    ///< A dynamic body that stands upright and walks: see mover.h.
    /// Flies until it first meets a solid pixel, or a body that it collides with, at any speed. There it
    /// gives the body its momentum, reports one hit and is gone. Projectiles pass through one another.
    SILT_BODY_PROJECTILE
};

/// The events that a body can ask for: see event.h.
enum {
    SILT_REPORT_HITS = 1,   ///< Those fast enough to bounce, so not resting or rolling.
    SILT_REPORT_LIQUID = 2, ///< Entering and leaving it.
    SILT_REPORT_END = 4,    ///< Leaving the world, and expiring.
    SILT_REPORT_ALL = 7
};

typedef struct silt_body_def {
    uint32_t struct_size;
    uint32_t type; ///< Default: SILT_BODY_DYNAMIC.
    silt_point position;
    silt_vec velocity;
    float angle, spin;
    float radius;             ///< SILT_MIN_RADIUS to SILT_MAX_RADIUS. Default: 4.
    float density;            ///< 0.001 to 1,000,000. The mass is this times the area. Default: 1.
    float friction;           ///< 0 to 100. Default: 0.6.
    float restitution;        ///< 0 to 1. Default: 0.
    float damping;            ///< The share of velocity lost per second, as a rate: 0 to 1000. Default: 0.
    float spin_damping;       ///< The same for spin.
    float rolling_resistance; ///< 0 to 1: the steepest slope that it rests on without rolling. Default: 0.
    float gravity_scale;      ///< -100 to 100. Default: 1.
    uint32_t category;        ///< Default: 1.
    uint32_t mask;            ///< Default: all bits.
    uint32_t color;           ///< 0xRRGGBB, for silt_draw.
    uint32_t reports;         ///< SILT_REPORT_ bits. Default: 0.
    uint64_t user_data;
    silt_body shooter; ///< A body that this projectile passes through, or null.
    float lifetime;    ///< Seconds until this projectile expires, up to 1,000,000. Default: 0, for never.
    /// 1: it touches no body, sand or liquid, and instead reports the bodies that pass its `mask` as they
    /// come and go. Not for walkers or projectiles. Default: 0.
    uint32_t sensor;
} silt_body_def;

/// What changes as a body moves.
typedef struct silt_body_state {
    silt_body id;
    uint64_t user_data;
    silt_point position;
    silt_point previous_position; ///< Before the last step, for interpolation.
    silt_vec velocity;
    float angle; ///< From -pi to pi.
    float spin;
    float radius;
    uint32_t awake;
} silt_body_state;

SILT_API void silt_body_def_init(silt_body_def *def, size_t size);

/// Its centre must lie in the world. `body` may be null.
SILT_API silt_status silt_body_create(silt_world *world, const silt_body_def *def, silt_body *body);

/// Creates all `count` bodies or none. `bodies` may be null.
SILT_API silt_status silt_bodies_create(silt_world *world, const silt_body_def *defs, size_t stride,
                                        uint32_t count, silt_body *bodies);

/// Removes a body and wakes what touched it.
SILT_API silt_status silt_body_destroy(silt_world *world, silt_body body);

/// Sets no error message.
SILT_API bool silt_body_exists(const silt_world *world, silt_body body);

SILT_API silt_status silt_body_get(const silt_world *world, silt_body body, silt_body_state *state,
                                   size_t size);

/// Gives the definition that would make this body as it is now.
SILT_API silt_status silt_body_get_def(const silt_world *world, silt_body body, silt_body_def *def,
                                       size_t size);

/// Replaces all of a body's properties, its position, type and radius too, so start from silt_body_get_def.
/// It keeps its id, and wakes.
SILT_API silt_status silt_body_set_def(silt_world *world, silt_body body, const silt_body_def *def);

/// Reads the bodies named, in that order.
SILT_API silt_status silt_bodies_get(const silt_world *world, const silt_body *bodies, uint32_t count,
                                     silt_body_state *states, size_t stride);

/// Reads every body, in an order that is the same on every machine, and gives their `count`. Fails with
/// SILT_ERROR_BUFFER, still giving `count`, if that is over `capacity`.
SILT_API silt_status silt_bodies_get_all(const silt_world *world, silt_body_state *states, size_t stride,
                                         uint32_t capacity, uint32_t *count);

/// Gives each body named by a state that state's position, velocity, angle and spin, and wakes it.
SILT_API silt_status silt_bodies_set(silt_world *world, const silt_body_state *states, size_t stride,
                                     uint32_t count);

/// Moves a body at once, through anything.
SILT_API silt_status silt_body_set_position(silt_world *world, silt_body body, silt_point position);

/// Not for static bodies.
SILT_API silt_status silt_body_set_velocity(silt_world *world, silt_body body, silt_vec velocity, float spin);

/// Adds a force at the centre and a torque, which act during the next step. Only dynamic bodies respond.
SILT_API silt_status silt_body_apply_force(silt_world *world, silt_body body, silt_vec force, float torque);

/// Changes momentum and angular momentum at once. Only dynamic bodies respond.
SILT_API silt_status silt_body_apply_impulse(silt_world *world, silt_body body, silt_vec impulse,
                                             float angular_impulse);

/// Wakes a body and all that rest with it.
SILT_API silt_status silt_body_wake(silt_world *world, silt_body body);

SILT_END_DECLS

#endif
