/// Spatial queries: ray casts, overlap tests and target selection.
///
/// Queries see edits to pixels and bodies immediately, without waiting for a step, and never affect the
/// simulation. They ignore projectiles. A body matches a `mask` if its `category` has a bit in common with
/// it. When two bodies are equally near, the same one is chosen on every machine. A shape is met
/// at its own pixels, so a query finds nothing in its holes and hollows.
#ifndef SILT_QUERY_H
#define SILT_QUERY_H

#include "body.h"

SILT_BEGIN_DECLS

#define SILT_ALL_CATEGORIES UINT32_C(0xffffffff) ///< A mask that matches every category.
/// The longest range of a query, in px. Its points must also be within this distance of the origin on each
/// axis.
#define SILT_MAX_RANGE 4194304.0F

enum {
    SILT_MAX_BATCH = 16777216,   ///< The most rays or seekers in one call.
    SILT_MAX_PRIORITIES = 8,     ///< The number of masks in a silt_targeting.
    SILT_MAX_PUSHES = 4,         ///< The most contacts that silt_query_pushes lists.
    SILT_MAX_PLACE_RANGE = 1024, ///< The longest range of silt_query_free_place, in px.
};

// Rays and circle casts

/// Bits that select what stops a ray, besides bodies. Solid edges of the world count as steel, which is both
/// opaque and solid.
enum {
    SILT_STOP_OPAQUE = 1, ///< Pixels that are not transparent.
    SILT_STOP_SOLID = 2,  ///< Pixels that bodies collide with, including glass.
    /// Both pixel liquid and particle liquid. A circle cast is tested against particle liquid only at its
    /// centre.
    SILT_STOP_LIQUID = 4,
    SILT_STOP_ALL = 7
};

/// A ray or a circle to cast along a line segment.
typedef struct silt_ray {
    uint32_t struct_size;
    uint32_t stops;      ///< SILT_STOP_ bits. Default: SILT_STOP_OPAQUE, which tests line of sight.
    silt_point from, to; ///< The start and the end of the segment.
    float radius;        ///< 0 casts a ray. More, up to SILT_MAX_RADIUS px, casts a circle. Default: 0.
    uint32_t mask; ///< The categories of body that stop it. Sensors never do. Default: SILT_ALL_CATEGORIES.
    silt_body ignore; ///< A body to pass through, or null.
} silt_ray;

/// What a cast hit.
enum {
    SILT_HIT_NOTHING,
    SILT_HIT_PIXEL,
    SILT_HIT_BODY,
    /// Particle liquid. It is seen as it was after the last step, at the resolution of the pressure grid
    /// (twice `particle_size`, so 4 px by default).
    SILT_HIT_PARTICLES
};

/// The result of a cast.
typedef struct silt_hit {
    uint32_t what;     ///< A SILT_HIT_ value.
    uint32_t material; ///< The material of the pixel hit, in the terrain or a shape. Otherwise SILT_AIR.
    silt_body body;    ///< The body that was hit. Otherwise null.
    /// The point on the surface. It is `to` for a miss, and `from` if the cast started inside something.
    silt_point point;
    silt_point center; ///< The centre of the circle when it stopped. For a ray, it equals `point`.
    /// The outward surface normal, smoothed over nearby pixels. It is zero if the cast started inside
    /// something.
    silt_vec normal;
    float share;             ///< The fraction of the segment that was travelled, from 0 to 1.
    uint32_t started_inside; ///< 1 if the cast already overlapped what it hit at its start.
} silt_hit;

/// Fills `ray` with the defaults, and with the given start and end.
/// Threads: any thread.
SILT_API void silt_ray_init(silt_ray *ray, size_t size, silt_point from, silt_point to);

/// Finds the first thing that a ray or a moving circle hits. A miss is not an error: `what` is then
/// SILT_HIT_NOTHING.
/// Threads: shared access.
SILT_API silt_status silt_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit, size_t size);

/// Casts `count` rays in parallel, and stores one result for each in `hits`. Fails with SILT_ERROR_LIMIT if
/// `count` is over SILT_MAX_BATCH.
/// Threads: exclusive access, because it uses the world's worker threads and builds an index of the bodies.
SILT_API silt_status silt_cast_batch(silt_world *world, const silt_ray *rays, size_t ray_stride,
                                     uint32_t count, silt_hit *hits, size_t hit_stride);

// Overlap and proximity queries. None of these allocates memory.

/// Lists the bodies that match `mask` and overlap a circle of `radius` px, in ascending order of id. A radius
/// of 0 picks the bodies at a point. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_query_circle(const silt_world *world, silt_point center, float radius,
                                       uint32_t mask, silt_body *bodies, uint32_t capacity, uint32_t *count);

/// Lists the bodies that match `mask` and overlap a rectangle, in ascending order of id. Fails with
/// SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_query_rect(const silt_world *world, silt_rect rect, uint32_t mask,
                                     silt_body *bodies, uint32_t capacity, uint32_t *count);

/// A callback that is called on your thread for each body found. Return true to continue, or false to stop.
/// It may call functions that need shared access to the world, but none that needs exclusive access. The
/// order of the bodies does not depend on the thread count, but may differ between a world and a restored
/// copy of it.
typedef bool silt_body_visitor(void *context, silt_body body, uint64_t user_data);

/// Calls `visit`, passing it `context`, for each body that matches `mask` and overlaps a circle of `radius`
/// px.
/// Threads: shared access.
SILT_API silt_status silt_visit_circle(const silt_world *world, silt_point center, float radius,
                                       uint32_t mask, silt_body_visitor *visit, void *context);

/// Calls `visit`, passing it `context`, for each body that matches `mask` and overlaps a rectangle.
/// Threads: shared access.
SILT_API silt_status silt_visit_rect(const silt_world *world, silt_rect rect, uint32_t mask,
                                     silt_body_visitor *visit, void *context);

/// Two bodies that touch or are close together.
typedef struct silt_pair {
    silt_body a, b;   ///< `a` has the lower id.
    silt_point point; ///< The point midway between their surfaces.
    silt_vec normal;  ///< The unit vector from `a` to `b`.
    float gap;        ///< The distance between their surfaces, in px. It is negative if they overlap.
    uint32_t reserved;
} silt_pair;

/// Lists every pair of bodies that both match `mask` and whose surfaces are at most `gap` px apart, in an
/// order that is the same on every machine. A gap of 0.5 finds the bodies in contact. Fails with
/// SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_query_pairs(const silt_world *world, float gap, uint32_t mask, silt_pair *pairs,
                                      size_t stride, uint32_t capacity, uint32_t *count);

/// Finds the body that matches `mask` and is nearest to `at`, within `range` px. The distance is measured to
/// the centre of a circle, and to the nearest pixel of a shape. Stores its id in `nearest`, or the null id if
/// there is none. `ignore` is a body to skip, or null.
/// Threads: shared access.
SILT_API silt_status silt_query_nearest(const silt_world *world, silt_point at, float range, uint32_t mask,
                                        silt_body ignore, silt_body *nearest);

/// Stores the material id of the pixel at a point in `material`. Points outside the world are air.
/// Threads: shared access.
SILT_API silt_status silt_query_material(const silt_world *world, silt_point at, uint32_t *material);

/// Measures how deeply a body is submerged in pixel or particle liquid, from 0 to its diameter in px. The
/// depth is the part of its height that has liquid beside it. Particles are seen as they were after the last
/// step.
/// Threads: shared access.
SILT_API silt_status silt_query_depth(const silt_world *world, silt_body body, float *depth);

/// Finds a spawn point: the position in the world nearest to `at` where a circle of `radius` px overlaps no
/// solid pixel and no body that matches `mask`. It tries offsets of whole pixels, up to `range` px away. Of
/// equally near positions it picks the highest, and then the leftmost. If there is none, `found` is false and
/// the call still succeeds.
/// Threads: shared access.
SILT_API silt_status silt_query_free_place(const silt_world *world, silt_point at, float radius, float range,
                                           uint32_t mask, silt_point *place, bool *found);

/// A contact between a circle and the terrain.
typedef struct silt_push {
    silt_vec normal;   ///< The outward surface normal, along which the terrain pushes.
    float gap;         ///< The distance to the surface, in px. A negative gap is a penetration depth.
    uint32_t material; ///< The material of the surface.
} silt_push;

/// Lists the terrain surfaces within half a pixel of a circle of `radius` px, nearest first. There are at
/// most SILT_MAX_PUSHES, and none if the centre is inside solid terrain. Fails with SILT_ERROR_BUFFER if
/// there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_query_pushes(const silt_world *world, silt_point center, float radius,
                                       silt_push *pushes, size_t stride, uint32_t capacity, uint32_t *count);

// Target selection

/// Something that looks for a target, such as a soldier or a turret.
typedef struct silt_seeker {
    silt_point position;
    silt_body self; ///< The seeker's own body, which it never targets. It may be null.
    float range;    ///< The greatest distance to a target's centre, in px.
    float damage;   ///< The damage that it will deal, 0 to 1e20. See `healths` in silt_targeting.
} silt_seeker;

/// The remaining health of a possible target.
typedef struct silt_health {
    silt_body body;
    float health; ///< Within +-1e20. A body with 0 or less counts as already dead, and is not targeted.
    uint32_t reserved;
} silt_health;

/// The rules by which seekers choose their targets.
typedef struct silt_targeting {
    uint32_t struct_size;
    /// Which pixels block the line of sight to a target's centre: SILT_STOP_OPAQUE, SILT_STOP_SOLID or both.
    /// Bodies never block it. Default: 0, which skips the test.
    uint32_t stops;
    /// The categories to target, in order of priority. A seeker tries the next mask only if it finds no
    /// target with this one. A mask of 0 matches nothing. Default: only the mask passed to
    /// silt_targeting_init.
    uint32_t masks[SILT_MAX_PRIORITIES];
    /// An optional list of the targets' health, to avoid overkill. For each mask, the seekers then choose in
    /// array order, and skip a target once the damage already aimed at it has reached its health. A body that
    /// is not in the list is never skipped.
    const silt_health *healths;
    uint32_t health_stride, health_count; ///< The `sizeof` of one element of `healths`, and their number.
} silt_targeting;

/// Fills `targeting` with the defaults, and with `mask` as its first priority.
/// Threads: any thread.
SILT_API void silt_targeting_init(silt_targeting *targeting, size_t size, uint32_t mask);

/// For each of `count` seekers, finds the eligible body whose centre is nearest, and stores its id in
/// `targets`, or the null id if there is none. The seekers are processed in parallel. Fails with
/// SILT_ERROR_LIMIT if there are more than SILT_MAX_BATCH seekers or healths.
/// Threads: exclusive access, because it uses the world's worker threads and scratch memory.
SILT_API silt_status silt_find_targets(silt_world *world, const silt_targeting *targeting,
                                       const silt_seeker *seekers, size_t stride, uint32_t count,
                                       silt_body *targets);

SILT_END_DECLS

#endif
