/// Asking what is where: rays, neighbours and targets.
///
/// Queries see every edit of pixels and bodies at once, and never change the simulation. They do not see
/// projectiles. A body passes a `mask` if its category shares a bit with it. Of two bodies equally near, the
/// same one wins everywhere.
#ifndef SILT_QUERY_H
#define SILT_QUERY_H

#include "body.h"

SILT_BEGIN_DECLS

#define SILT_ALL_CATEGORIES UINT32_C(0xffffffff)
#define SILT_MAX_RANGE 4194304.0F ///< px. The points of a query lie within this of the origin, on each axis.

enum {
    SILT_MAX_BATCH = 16777216,   ///< Rays or seekers in one call.
    SILT_MAX_PRIORITIES = 8,     ///< Masks in one silt_targeting.
    SILT_MAX_PUSHES = 4,         ///< On one circle.
    SILT_MAX_PLACE_RANGE = 1024, ///< px
};

// Rays and circle casts

/// What stops a ray, besides bodies. Solid edges of the world count as opaque, solid steel.
enum {
    SILT_STOP_OPAQUE = 1, ///< Pixels that are not transparent.
    SILT_STOP_SOLID = 2,  ///< Pixels that bear bodies, glass too.
    SILT_STOP_LIQUID = 4, ///< Liquid in both forms. Particle liquid stops a circle's centre, not its edge.
    SILT_STOP_ALL = 7
};

typedef struct silt_ray {
    uint32_t struct_size;
    uint32_t stops; ///< SILT_STOP_ bits. Default: SILT_STOP_OPAQUE, a line of sight.
    silt_point from, to;
    float radius;     ///< Up to SILT_MAX_RADIUS, to cast a circle. Default: 0.
    uint32_t mask;    ///< The bodies that stop it; sensors never do. Default: SILT_ALL_CATEGORIES.
    silt_body ignore; ///< A body to pass through, or null.
} silt_ray;

enum {
    SILT_HIT_NOTHING,
    SILT_HIT_PIXEL,
    SILT_HIT_BODY,
    SILT_HIT_PARTICLES ///< Particle liquid, as of the last step and to a cell of its pressure grid.
};

typedef struct silt_hit {
    uint32_t what;     ///< A SILT_HIT_ value.
    uint32_t material; ///< Of a pixel.
    silt_body body;
    silt_point point;        ///< On the surface. `to` for a miss, and `from` for a start inside.
    silt_point center;       ///< Of the circle when it stopped. For a ray it equals `point`.
    silt_vec normal;         ///< Out of the surface, smoothed over its pixels. Zero for a start inside.
    float share;             ///< Of the way, from 0 to 1.
    uint32_t started_inside; ///< 1 if it overlapped what it hit from the start.
} silt_hit;

SILT_API void silt_ray_init(silt_ray *ray, size_t size, silt_point from, silt_point to);

/// Finds the first thing in a ray's way. A miss is not an error.
SILT_API silt_status silt_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit, size_t size);

/// Casts `count` rays on the world's threads.
SILT_API silt_status silt_cast_batch(silt_world *world, const silt_ray *rays, size_t ray_stride,
                                     uint32_t count, silt_hit *hits, size_t hit_stride);

// Neighbours. None of these allocates. Those with a buffer fail with SILT_ERROR_BUFFER, still giving `count`,
// if that is over `capacity`.

/// Lists the bodies that overlap a circle, by rising id. A radius of 0 picks at a point.
SILT_API silt_status silt_query_circle(const silt_world *world, silt_point center, float radius,
                                       uint32_t mask, silt_body *bodies, uint32_t capacity, uint32_t *count);

/// Lists the bodies that overlap a rectangle, by rising id.
SILT_API silt_status silt_query_rect(const silt_world *world, silt_rect rect, uint32_t mask,
                                     silt_body *bodies, uint32_t capacity, uint32_t *count);

/// Gives false to stop. It may query the world, but not change it. The order of visits does not depend on the
/// thread count, but may differ between a world and its restored copy.
typedef bool silt_body_visitor(void *context, silt_body body, uint64_t user_data);

SILT_API silt_status silt_visit_circle(const silt_world *world, silt_point center, float radius,
                                       uint32_t mask, silt_body_visitor *visit, void *context);
SILT_API silt_status silt_visit_rect(const silt_world *world, silt_rect rect, uint32_t mask,
                                     silt_body_visitor *visit, void *context);

typedef struct silt_pair {
    silt_body a, b;   ///< The lower id first.
    silt_point point; ///< Midway between their edges.
    silt_vec normal;  ///< From `a` to `b`.
    float gap;        ///< px between their edges. Negative is an overlap.
    uint32_t reserved;
} silt_pair;

/// Lists each pair of bodies that pass `mask` and are at most `gap` px apart, in an order that is the same
/// on every machine. A gap of 0.5 gives the contacts.
SILT_API silt_status silt_query_pairs(const silt_world *world, float gap, uint32_t mask, silt_pair *pairs,
                                      size_t stride, uint32_t capacity, uint32_t *count);

/// Finds the body whose centre is nearest to `at`, within `range` px, or null. `ignore` may be null.
SILT_API silt_status silt_query_nearest(const silt_world *world, silt_point at, float range, uint32_t mask,
                                        silt_body ignore, silt_body *nearest);

/// The material of the pixel at a point. Beyond the world it is air.
SILT_API silt_status silt_query_material(const silt_world *world, silt_point at, uint32_t *material);

/// How many px of a body's height have liquid of either form beside them: from 0 to its diameter.
/// It sees particles as of the last step.
SILT_API silt_status silt_query_depth(const silt_world *world, silt_body body, float *depth);

/// Finds the nearest place in the world, a whole number of px from `at` along each axis and within `range`,
/// where a circle overlaps no solid pixel and no body that passes `mask`. A tie goes up, then left.
SILT_API silt_status silt_query_free_place(const silt_world *world, silt_point at, float radius, float range,
                                           uint32_t mask, silt_point *place, bool *found);

/// One way in which the terrain pushes on a circle.
typedef struct silt_push {
    silt_vec normal; ///< Out of the surface.
    float gap;       ///< px. Negative is the depth of the overlap.
    uint32_t material;
} silt_push;

/// Lists the surfaces within half a pixel of a circle, nearest first: none if its centre is buried.
SILT_API silt_status silt_query_pushes(const silt_world *world, silt_point center, float radius,
                                       silt_push *pushes, size_t stride, uint32_t capacity, uint32_t *count);

// Targets

typedef struct silt_seeker {
    silt_point position;
    silt_body self; ///< Never its own target. May be null.
    float range;    ///< px to a target's centre.
    float damage;   ///< 0 to 1e20: what it will take from its target's health.
} silt_seeker;

typedef struct silt_health {
    silt_body body;
    float health; ///< Within +-1e20. At 0 or under, the body is doomed already.
    uint32_t reserved;
} silt_health;

typedef struct silt_targeting {
    uint32_t struct_size;
    /// The SILT_STOP_OPAQUE and SILT_STOP_SOLID pixels that hide a target's centre. Bodies hide nothing.
    /// Default: 0.
    uint32_t stops;
    /// In order of priority: a seeker tries the next only if no body in range passes this one. A mask of 0
    /// matches nothing. Default: the one given to init.
    uint32_t masks[SILT_MAX_PRIORITIES];
    /// To spread the fire, list the targets' health. For each mask the seekers then choose in order, and pass
    /// over a target once the damage aimed at it has reached its health. One not listed is never passed over.
    const silt_health *healths;
    uint32_t health_stride, health_count;
} silt_targeting;

SILT_API void silt_targeting_init(silt_targeting *targeting, size_t size, uint32_t mask);

/// Gives each seeker the body whose centre is nearest, or null, on the world's threads.
SILT_API silt_status silt_find_targets(silt_world *world, const silt_targeting *targeting,
                                       const silt_seeker *seekers, size_t stride, uint32_t count,
                                       silt_body *targets);

SILT_END_DECLS

#endif
