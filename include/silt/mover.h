/// Bodies that move by themselves: walkers, and kinematic bodies on routes.
#ifndef SILT_MOVER_H
#define SILT_MOVER_H

#include "body.h"

SILT_BEGIN_DECLS

/// How a body of type SILT_BODY_WALKER gets about. Its feet point down the screen.
typedef struct silt_gait {
    uint32_t struct_size;
    float step_height;      ///< px that it steps up or down, but no more than its radius. Default: 4.
    float slope_limit;      ///< The steepest slope that it climbs or lands on: 0 to 80 degrees. Default: 50.
    float acceleration;     ///< px/s^2 on the ground, also against a push: 0 to 1,000,000. Default: 1200.
    float air_acceleration; ///< The same off the ground, where it never brakes. Default: 200.
} silt_gait;

typedef struct silt_walker_state {
    uint32_t grounded;
    uint32_t material; ///< Of the pixel that it stands on.
    silt_body ground;  ///< The body that it stands on, or null.
    silt_vec normal;   ///< Of its ground.
    float speed;       ///< As last asked for.
    uint32_t blocked;  ///< 1 if a wall or a steep slope stopped it in the last step.
} silt_walker_state;

SILT_API void silt_gait_init(silt_gait *gait, size_t size);

/// These fail with SILT_ERROR_ARGUMENT if the body is not a walker.
SILT_API silt_status silt_walker_set_gait(silt_world *world, silt_body walker, const silt_gait *gait);
SILT_API silt_status silt_walker_get_gait(const silt_world *world, silt_body walker, silt_gait *gait,
                                          size_t size);
SILT_API silt_status silt_walker_get(const silt_world *world, silt_body walker, silt_walker_state *state,
                                     size_t size);

/// Walks to the right at `speed` px/s, within +-10,000, until the next call.
SILT_API silt_status silt_walker_walk(silt_world *world, silt_body walker, float speed);

/// Leaves the ground at `speed` px/s upward. Off the ground it does nothing. To knock a walker back, use
/// silt_body_apply_impulse.
SILT_API silt_status silt_walker_jump(silt_world *world, silt_body walker, float speed);

enum {
    SILT_ROUTE_ONCE,   ///< It stops at the last point.
    SILT_ROUTE_LOOP,   ///< From the last point it goes on to the first.
    SILT_ROUTE_SHUTTLE ///< It goes back and forth.
};

enum {
    SILT_MAX_ROUTE_POINTS = 65536
};

/// Sends a kinematic body from where it is through `count` points of the world, at `speed` px/s. It carries
/// and pushes what it touches. A count of 0 stops it, and changing its type ends the route.
SILT_API silt_status silt_body_set_route(silt_world *world, silt_body body, const silt_point *points,
                                         uint32_t count, float speed, uint32_t mode);

SILT_END_DECLS

#endif
