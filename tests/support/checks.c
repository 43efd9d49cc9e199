#include "checks.h"

#include <stdlib.h>
#include <string.h>

const float WILD[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e30F};

void assert_failed(silt_status status, silt_status expected, const char *word, const char *call)
{
    cr_assert_eq(status, expected, "%s gave status %d, not %d", call, status, expected);
    cr_assert_not_null(strstr(silt_error_message(), word), "%s: \"%s\" does not name %s", call,
                       silt_error_message(), word);
}

int32_t pick(uint64_t *state, int32_t least, int32_t most)
{
    return (int32_t)floor(uniform(state, least, most + 1.0));
}

silt_world_config cells_config(int32_t width, int32_t height)
{
    silt_world_config config = config_for(width, height);
    config.splash = 0;
    return config;
}

silt_world *new_cells(int32_t width, int32_t height)
{
    const silt_world_config config = cells_config(width, height);
    return world_from(&config, 1);
}

silt_pixel *read_all(const silt_world *world)
{
    const silt_rect all = whole(world);
    silt_pixel *pixels = calloc((size_t)all.width * (size_t)all.height, sizeof *pixels);
    OK(silt_terrain_read(world, all, pixels, (size_t)all.width * sizeof *pixels));
    return pixels;
}
