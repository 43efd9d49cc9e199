/// Bodies that move by themselves: walkers, which are character controllers, and kinematic bodies that follow
/// a route, such as moving platforms.
#ifndef SILT_MOVER_H
#define SILT_MOVER_H

#include "body.h"

SILT_BEGIN_DECLS

/// The movement settings of a body of type SILT_BODY_WALKER. Down is always +y for a walker.
typedef struct silt_gait {
    uint32_t struct_size;
    /// The tallest step that it walks up or down, in px. Its radius caps this. Default: 4.
    float step_height;
    float slope_limit; ///< The steepest slope that it can climb or land on, 0 to 80 degrees. Default: 50.
    /// How quickly it speeds up, brakes and resists a push on the ground, 0 to 1,000,000 px/s^2.
    /// Default: 1200.
    float acceleration;
    float air_acceleration; ///< Its acceleration in the air, where it never brakes by itself. Default: 200.
    /// How freely it pushes through powder, from 0 to 1,000. The strength of powder beside and above it is
    /// divided by this, so at 4 it wades twice as deep as at 1, and at 0 a single grain stops it as rock
    /// would. Default: 1.
    float wading;
} silt_gait;

/// What a walker is standing on, and whether it can move.
typedef struct silt_walker_state {
    uint32_t grounded; ///< 1 if it is standing on terrain or on a body.
    uint32_t material; ///< The material of the pixel that it stands on, or SILT_AIR if there is none.
    silt_body ground;  ///< The body that it stands on, or null.
    silt_vec normal;   ///< The normal of the ground, or zero in the air.
    float speed;       ///< The target speed last passed to silt_walker_walk, in px/s.
    uint32_t blocked;  ///< 1 if a wall or a steep slope stopped it in the last step.
} silt_walker_state;

/// Fills `gait` with the defaults.
/// Threads: any thread.
SILT_API void silt_gait_init(silt_gait *gait, size_t size);

/// Sets a walker's movement settings. Fails with SILT_ERROR_ARGUMENT if the body is not a walker.
/// Threads: exclusive access.
SILT_API silt_status silt_walker_set_gait(silt_world *world, silt_body walker, const silt_gait *gait);

/// Copies a walker's movement settings into `gait`. Fails with SILT_ERROR_ARGUMENT if the body is not a
/// walker.
/// Threads: shared access.
SILT_API silt_status silt_walker_get_gait(const silt_world *world, silt_body walker, silt_gait *gait,
                                          size_t size);

/// Copies a walker's state into `state`. Fails with SILT_ERROR_ARGUMENT if the body is not a walker.
/// Threads: shared access.
SILT_API silt_status silt_walker_get(const silt_world *world, silt_body walker, silt_walker_state *state,
                                     size_t size);

/// Sets a walker's target speed, within +-10,000 px/s, which it keeps until the next call. A positive speed
/// walks right, a negative one walks left, and 0 stops. Fails with SILT_ERROR_ARGUMENT if the body is not a
/// walker.
/// Threads: exclusive access.
SILT_API silt_status silt_walker_walk(silt_world *world, silt_body walker, float speed);

/// Makes a walker jump with an upward speed of `speed` px/s. Does nothing if it is not on the ground. For
/// knockback, use silt_body_apply_impulse. Fails with SILT_ERROR_ARGUMENT if the body is not a walker.
/// Threads: exclusive access.
SILT_API silt_status silt_walker_jump(silt_world *world, silt_body walker, float speed);

/// What a body does at the end of its route.
enum {
    SILT_ROUTE_ONCE,   ///< It stops at the last point.
    SILT_ROUTE_LOOP,   ///< It continues from the last point to the first, and repeats.
    SILT_ROUTE_SHUTTLE ///< It reverses at each end, and goes back and forth.
};

enum {
    SILT_MAX_ROUTE_POINTS = 65536
};

/// Moves a kinematic body from its current position through `count` points, at a constant `speed` in px/s.
/// The points are copied, and `mode` is a SILT_ROUTE_ value. The body carries and pushes the dynamic bodies
/// that it touches. A count of 0 stops it, and changing its type also ends the route. Fails with
/// SILT_ERROR_ARGUMENT if the body is not kinematic or a point is outside the world, and with
/// SILT_ERROR_LIMIT if `count` is over SILT_MAX_ROUTE_POINTS.
/// Threads: exclusive access.
SILT_API silt_status silt_body_set_route(silt_world *world, silt_body body, const silt_point *points,
                                         uint32_t count, float speed, uint32_t mode);

/// Moves a kinematic body to `position` and turns it to `angle`, by the shorter way, during the next step. It
/// then stops. Unlike a teleport, this keeps its contacts, so it carries and pushes what it touches. Call it
/// before every step to follow an animation. It replaces the body's route. Fails with SILT_ERROR_ARGUMENT if
/// the body is not kinematic, or the position is outside the world or too far to reach at SILT_MAX_SPEED.
/// Threads: exclusive access.
SILT_API silt_status silt_body_move_to(silt_world *world, silt_body body, silt_point position, float angle);

SILT_END_DECLS

#endif
