/// Rigid bodies. A body is a disc of uniform density, or a shape that is made of pixels: see shape.h.
///
/// Two bodies collide if each one's `category` has a bit in common with the other's `mask`. This filter does
/// not apply to the terrain. A contact uses the geometric mean of the two friction coefficients, and the
/// larger of the two restitutions.
#ifndef SILT_BODY_H
#define SILT_BODY_H

#include "core.h"

SILT_BEGIN_DECLS

/// The id of a body. Zero is the null id. After a body is removed, calls with its id fail with
/// SILT_ERROR_STALE. An id is never reused, unless you restore a checkpoint from before the body was created.
typedef uint64_t silt_body;

#define SILT_MIN_RADIUS 0.5F     ///< In px.
#define SILT_MAX_RADIUS 512.0F   ///< In px.
#define SILT_MAX_SPEED 100000.0F ///< In px/s along each axis. Velocities are clamped to it.

enum {
    SILT_MAX_BODIES = 4194304
};

/// The types of body.
enum {
    SILT_BODY_DYNAMIC, ///< Moved by gravity, forces and contacts.
    /// Moves at the velocity that you set, passes through terrain, and pushes dynamic bodies.
    SILT_BODY_KINEMATIC,
    SILT_BODY_STATIC, ///< Never moves.
    SILT_BODY_WALKER, ///< A character: a dynamic body that stays upright and walks. See mover.h.
    /// A bullet with continuous collision detection, so it cannot tunnel at any speed. Gravity, forces and
    /// impulses act on it. When it first touches a solid pixel or a body that it collides with, it transfers
    /// its momentum to that body, reports one hit and is removed. Projectiles pass through each other.
    SILT_BODY_PROJECTILE
};

/// Bits for a body's `reports`, which select the events that it generates. See event.h.
enum {
    SILT_REPORT_HITS = 1,   ///< Collisions that are fast enough to bounce. Resting and rolling do not count.
    SILT_REPORT_LIQUID = 2, ///< Entering and leaving liquid.
    SILT_REPORT_END = 4,    ///< Leaving the world through an open edge, and the expiry of a projectile.
    SILT_REPORT_ALL = 7,    ///< Those three. Touches are many, so they must be asked for by name.
    SILT_REPORT_TOUCHES = 8 ///< Starting and ceasing to touch a body or the terrain. Not for a projectile.
};

/// Everything needed to create a body.
typedef struct silt_body_def {
    uint32_t struct_size;
    uint32_t type; ///< A SILT_BODY_ value. Default: SILT_BODY_DYNAMIC.
    /// The centre, in px. It must be inside the world, or so little beyond an open edge that the body still
    /// reaches into it.
    silt_point position;
    silt_vec velocity; ///< In px/s.
    float angle, spin; ///< The angle in radians and the angular velocity in rad/s, both clockwise.
    float radius;      ///< SILT_MIN_RADIUS to SILT_MAX_RADIUS px. Default: 4.
    float density;     ///< 0.001 to 1,000,000, where water is 1. Mass is density times area. Default: 1.
    float friction;    ///< The friction coefficient, 0 to 100. Default: 0.6.
    float restitution; ///< Bounciness, 0 to 1. Default: 0.
    /// Linear damping, 0 to 1000 per second. Each step divides the velocity by 1 + damping * step_seconds.
    /// Default: 0.
    float damping;
    float spin_damping; ///< Angular damping, which slows `spin` in the same way. Default: 0.
    /// 0 to 1. It is the steepest gradient (rise over run) on which the body rests without rolling.
    /// Default: 0.
    float rolling_resistance;
    float gravity_scale; ///< Multiplies gravity for this body, -100 to 100. Default: 1.
    uint32_t category;   ///< The collision categories that the body belongs to, as bits. Default: 1.
    uint32_t mask;       ///< The categories that it collides with. Default: all bits.
    uint32_t color;      ///< 0xRRGGBB, used by silt_draw and in sprites.
    uint32_t reports;    ///< SILT_REPORT_ bits. Default: 0.
    uint64_t user_data;  ///< Any value of yours. It is returned in states and events.
    silt_body shooter;   ///< For a projectile, a body that it passes through. Default: null.
    /// For a projectile, the seconds until it expires, up to 1,000,000. Default: 0, which means never.
    float lifetime;
    /// 1 makes the body a sensor. A sensor does not collide with bodies, sand or liquid. Instead, it reports
    /// when a body that matches its `mask` starts or stops overlapping it. Walkers and projectiles cannot be
    /// sensors. Default: 0.
    uint32_t sensor;
} silt_body_def;

/// A body's current position and motion.
typedef struct silt_body_state {
    silt_body id;
    uint64_t user_data;
    silt_point position;          ///< The centre, in px.
    silt_point previous_position; ///< The centre before the last step, for interpolating between steps.
    silt_vec velocity;            ///< In px/s.
    float angle;                  ///< In radians, from -pi to pi.
    float spin;                   ///< The angular velocity, in rad/s.
    float radius;                 ///< In px.
    uint32_t awake;               ///< 0 if the body is asleep, frozen or static, and otherwise 1.
    /// The angle before the last step, estimated from the spin. It is not wrapped, so it can be interpolated.
    float previous_angle;
    uint32_t frozen; ///< 1 if it would be moving, but is outside the active regions. See stream.h.
} silt_body_state;

/// How a body resists forces. Both are 0 for a static or a kinematic body, which no force moves.
typedef struct silt_mass {
    float mass;    ///< One pixel of water has mass 1.
    float inertia; ///< The moment of inertia about its centre of mass, in mass * px^2.
} silt_mass;

/// Fills `def` with the defaults.
/// Threads: any thread.
SILT_API void silt_body_def_init(silt_body_def *def, size_t size);

/// Creates a body, and stores its id in `body` unless that is null. Powder and pixel liquid in its way are
/// pushed aside as the next step starts. Fails with SILT_ERROR_ARGUMENT if it lies outside the world, and
/// with SILT_ERROR_LIMIT if the world already has SILT_MAX_BODIES.
/// Threads: exclusive access.
SILT_API silt_status silt_body_create(silt_world *world, const silt_body_def *def, silt_body *body);

/// Creates `count` bodies, as silt_body_create does, and stores their ids in `bodies` unless that is null. If
/// any of them cannot be created, none is.
/// Threads: exclusive access.
SILT_API silt_status silt_bodies_create(silt_world *world, const silt_body_def *defs, size_t stride,
                                        uint32_t count, silt_body *bodies);

/// Removes a body with its joints, and wakes whatever was touching it.
/// Threads: exclusive access.
SILT_API silt_status silt_body_destroy(silt_world *world, silt_body body);

/// Returns true if the id refers to a body in the world. It never sets an error message.
/// Threads: shared access.
SILT_API bool silt_body_exists(const silt_world *world, silt_body body);

/// Copies a body's position and motion into `state`.
/// Threads: shared access.
SILT_API silt_status silt_body_get(const silt_world *world, silt_body body, silt_body_state *state,
                                   size_t size);

/// Fills `def` with a definition that would recreate the body as it is now.
/// Threads: shared access.
SILT_API silt_status silt_body_get_def(const silt_world *world, silt_body body, silt_body_def *def,
                                       size_t size);

/// Replaces all of a body's properties, including its position, type and radius. To change only some, start
/// from silt_body_get_def. The body keeps its id and is woken. A shape also keeps its pixels: its
/// `position` is its centre of mass, its `density` is the mean over its pixels, and `radius` is ignored.
/// Threads: exclusive access.
SILT_API silt_status silt_body_set_def(silt_world *world, silt_body body, const silt_body_def *def);

/// Copies the states of the `count` bodies listed in `bodies` into `states`, in the same order.
/// Threads: shared access.
SILT_API silt_status silt_bodies_get(const silt_world *world, const silt_body *bodies, uint32_t count,
                                     silt_body_state *states, size_t stride);

/// Lists the state of every body, in an order that is the same on every machine. Fails with SILT_ERROR_BUFFER
/// if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_bodies_get_all(const silt_world *world, silt_body_state *states, size_t stride,
                                         uint32_t capacity, uint32_t *count);

/// For each of `count` states, sets the position, velocity, angle and spin of the body with that `id`, and
/// wakes it. The other fields are ignored. Positions are limited as in silt_body_def, so any state that was
/// read can be written back.
/// Threads: exclusive access.
SILT_API silt_status silt_bodies_set(silt_world *world, const silt_body_state *states, size_t stride,
                                     uint32_t count);

/// Teleports a body to a position inside the world, ignoring anything in between, and wakes it.
/// Threads: exclusive access.
SILT_API silt_status silt_body_set_position(silt_world *world, silt_body body, silt_point position);

/// Sets a body's velocity, in px/s, and its spin, in rad/s, and wakes it. Fails with SILT_ERROR_ARGUMENT for
/// a static body.
/// Threads: exclusive access.
SILT_API silt_status silt_body_set_velocity(silt_world *world, silt_body body, silt_vec velocity, float spin);

/// Applies a force at the centre, in mass * px/s^2, and a torque, in mass * px^2/s^2, during the next step
/// only. Several calls add up. Dynamic bodies, walkers and projectiles respond and are woken. Static and
/// kinematic bodies ignore the call.
/// Threads: exclusive access.
SILT_API silt_status silt_body_apply_force(silt_world *world, silt_body body, silt_vec force, float torque);

/// Immediately applies an impulse at the centre, in mass * px/s, and an angular impulse, in mass * px^2/s.
/// Dynamic bodies, walkers and projectiles respond and are woken. Static and kinematic bodies ignore the
/// call.
/// Threads: exclusive access.
SILT_API silt_status silt_body_apply_impulse(silt_world *world, silt_body body, silt_vec impulse,
                                             float angular_impulse);

/// Copies the mass and the moment of inertia of a body into `mass`.
/// Threads: shared access.
SILT_API silt_status silt_body_get_mass(const silt_world *world, silt_body body, silt_mass *mass,
                                        size_t size);

/// Immediately applies an impulse, in mass * px/s, at a point of the world, which both moves and turns the
/// body. The same bodies respond as to silt_body_apply_impulse.
/// Threads: exclusive access.
SILT_API silt_status silt_body_apply_impulse_at(silt_world *world, silt_body body, silt_vec impulse,
                                                silt_point point);

/// Wakes a body, together with the island of touching or joined bodies that it sleeps in.
/// Threads: exclusive access.
SILT_API silt_status silt_body_wake(silt_world *world, silt_body body);

SILT_END_DECLS

#endif
