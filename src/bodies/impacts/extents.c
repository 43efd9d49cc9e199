// The kernel that measures how far from its centre each awake body can reach in this step.
//
// The pair search compares a column only with its neighbours, so it covers no more than half a column's width
// of motion sideways. Along the column it can look further, which spares a falling crowd a search for each
// body.
#include "bodies/impacts/extents.h"

#include "base/prefetch.h"
#include "bodies/impacts/paths.h"
#include "bodies/store/body_lanes.h"
#include "terrain/empty_box.h"

enum {
    PREFETCH_DISTANCE = 32 // bodies; far enough ahead to hide a cache miss
};

// In widths of a column: the greatest extent of a body that moves along it. With more, a few fast bodies
// would make the search look far ahead for all the others.
static const float MAX_UPRIGHT_EXTENT = 1.25F;

// Returns true if forces or damping take a body off the path that its velocity and gravity give it.
static bool is_forced_off_course(const stepper *stepper, const body *body)
{
    const vec error =
        vec_add_scaled(free_motion(stepper, body).move, body->velocity, -stepper->rules.seconds);
    return vec_length(error) > stray_distance(body->radius) + stepper->free_fall;
}

// Returns true if the pair search can cover a body that reaches `reach` px, which is more than half of its
// column's `width`. It must be in open space, since only a stray is followed after a rebound from the
// terrain.
static bool moves_along_column(const stepper *stepper, empty_box_cache *empty_box, const body *body,
                               float reach, float width)
{
    const float sideways =
        body->radius + fabsf(body->velocity.x) * stepper->rules.seconds + stepper->free_fall;
    return sideways <= width / 2 && reach <= MAX_UPRIGHT_EXTENT * width && !(body->flags & BODY_SHAPE) &&
           terrain_box_is_empty(empty_box, stepper->bodies->terrain, box_around(body->at, reach + 1));
}

// Returns the largest extent in the column, or a negative number if memory runs out.
static float measure_column(const stepper *stepper, band *band, uint32_t column)
{
    const body_set *awake = awake_set(stepper);
    const span own = {awake->columns.at[column].first, awake->columns.at[column + 1].first};
    const float max_extent = (float)awake->levels[awake->columns.at[column].key >> COLUMN_BITS].width / 2;
    if (!ARRAY_RESERVE(stepper->bodies->heap, band->strays, band->strays.count + own.end - own.first))
        return -1;
    const float seconds = stepper->rules.seconds, free_fall = stepper->free_fall;
    f32x8 largest = splat(0);
    float result = 0;
    empty_box_cache empty_box = {{0}};
    for (uint32_t first = own.first; first < own.end; first += LANES) {
        const uint32_t count = min_u(own.end - first, LANES), used = (1U << count) - 1;
        const void *group[LANES];
        prefetch_run_beyond(&awake->bodies.at[first], PREFETCH_DISTANCE * sizeof(body), LANES * sizeof(body));
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < LANES; lane++)
            group[lane] = &awake->bodies.at[first + min_u(lane, count - 1)];
        const body_lanes bodies = gather_body_lanes(group);
        const vec8 velocity = bodies.velocity;
        const f32x8 radius = load8(awake->radius.at + first);
        const f32x8 reach =
            radius + sqrt8(velocity.x * velocity.x + velocity.y * velocity.y) * seconds + free_fall;
        // The search adds the contact margin, which covers the first of the motion.
        const f32x8 extent = clamp8(reach - CONTACT_MARGIN / 2, radius, splat(max_extent));
        largest = max8(largest, only(lane_mask(used), extent));
        if (count == LANES)
            store8(stepper->extents.at + first, extent);
        else
            memcpy(stepper->extents.at + first, &extent, count * sizeof(float));

        const uint32_t fast = lane_bits(less(splat(max_extent), reach));
        const uint32_t forced = ~lane_bits(is_zero_i(bodies.flags & BODY_HAS_FORCES));
        EACH_BIT (lane, (fast | forced) & used) {
            const uint32_t i = first + (uint32_t)lane;
            const body *body = &awake->bodies.at[i];
            bool strays = fast >> lane & 1;
            if (strays && moves_along_column(stepper, &empty_box, body, reach[lane], 2 * max_extent)) {
                strays = false;
                stepper->extents.at[i] = reach[lane];
                result = max_f(result, reach[lane]);
            }
            if (strays || (forced >> lane & 1 && is_forced_off_course(stepper, body)))
                band->strays.at[band->strays.count++] = i;
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        result = max_f(result, largest[lane]);
    return result;
}

void KERNEL(sl_measure_extents)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    band->strays.count = 0;
    band->out_of_memory = false;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++) {
        const uint32_t column = stepper->column_order.at[i];
        stepper->column_extents.at[column] = measure_column(stepper, band, column);
        band->out_of_memory |= stepper->column_extents.at[column] < 0;
    }
}
