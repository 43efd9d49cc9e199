// Lists of bodies and particles, sized by the world's own counts.
#include "common/lists.h"

#include <stdlib.h>

static silt_stats stats_of(const silt_world *world)
{
    silt_stats stats = {0};
    (void)silt_world_get_stats(world, &stats, sizeof stats);
    return stats;
}

static void *keep_if_read(void *list, silt_status status)
{
    if (status == SILT_OK)
        return list;
    free(list);
    return NULL;
}

silt_body_state *list_bodies(const silt_world *world, uint32_t *count)
{
    *count = (uint32_t)stats_of(world).bodies;
    silt_body_state *list = calloc(*count + 1, sizeof *list);
    return list ? keep_if_read(list, silt_bodies_get_all(world, list, sizeof *list, *count, count)) : NULL;
}

silt_shape_state *list_shapes(const silt_world *world, uint32_t *count)
{
    *count = (uint32_t)stats_of(world).bodies;
    silt_shape_state *list = calloc(*count + 1, sizeof *list);
    return list ? keep_if_read(list, silt_shapes_get_all(world, list, sizeof *list, *count, count)) : NULL;
}

silt_particle *list_particles(const silt_world *world, uint32_t *count)
{
    // This reaches past the world's edges, to include particles that are leaving by an open one.
    const silt_rect everywhere = {-SILT_MAX_WORLD_SIZE, -SILT_MAX_WORLD_SIZE, 3 * SILT_MAX_WORLD_SIZE,
                                  3 * SILT_MAX_WORLD_SIZE};
    *count = (uint32_t)stats_of(world).particles;
    silt_particle *list = calloc(*count + 1, sizeof *list);
    return list
               ? keep_if_read(list, silt_particles_read(world, everywhere, list, sizeof *list, *count, count))
               : NULL;
}
