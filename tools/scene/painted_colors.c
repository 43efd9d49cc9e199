// Counts the built-in colours in a sample of the terrain's rows.
#include "scene/painted_colors.h"

enum {
    SAMPLE_PIXELS = 1 << 21, // a larger map is sampled in evenly spaced rows, so that this takes milliseconds
    READ_WIDTH = 1024,
    // A shaded picture hits a material's colour only by chance, and far more rarely than this.
    MIN_PAINTED_PERCENT = 20
};

typedef struct color_census {
    silt_material builtins[SILT_BUILTIN_MATERIALS];
    uint64_t matter, painted;
    uint64_t on_another[SILT_BUILTIN_MATERIALS]; // the pixels that have a material's colour and are not of it
} color_census;

static void count_pixel(color_census *census, silt_pixel pixel)
{
    if (pixel.material == SILT_AIR)
        return;
    census->matter++;
    const uint32_t color = (uint32_t)pixel.r << 16 | (uint32_t)pixel.g << 8 | pixel.b;
    for (uint32_t id = SILT_AIR + 1; id < SILT_BUILTIN_MATERIALS; id++) {
        if (census->builtins[id].color == color) {
            census->painted++;
            census->on_another[id] += pixel.material != id;
            return;
        }
    }
}

bool find_painted_material(const silt_world *world, silt_rect area, silt_material *found)
{
    color_census census = {0};
    for (uint32_t id = 0; id < SILT_BUILTIN_MATERIALS; id++)
        (void)silt_material_get(world, id, &census.builtins[id], sizeof census.builtins[id]);
    const int32_t row_step = (int32_t)((int64_t)area.width * area.height / SAMPLE_PIXELS) + 1;
    for (int32_t y = 0; y < area.height; y += row_step) {
        for (int32_t x = 0; x < area.width; x += READ_WIDTH) {
            silt_pixel pixels[READ_WIDTH] = {0};
            const silt_rect row = {area.x + x, area.y + y,
                                   area.width - x < READ_WIDTH ? area.width - x : READ_WIDTH, 1};
            (void)silt_terrain_read(world, row, pixels, sizeof pixels);
            for (int32_t i = 0; i < row.width; i++)
                count_pixel(&census, pixels[i]);
        }
    }
    uint32_t commonest = 0;
    for (uint32_t id = 1; id < SILT_BUILTIN_MATERIALS; id++)
        commonest = census.on_another[id] > census.on_another[commonest] ? id : commonest;
    *found = census.builtins[commonest];
    return census.on_another[commonest] > 0 && census.painted * 100 >= census.matter * MIN_PAINTED_PERCENT;
}
