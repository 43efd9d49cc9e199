// Removes the particles and the liquid pixels in a rectangle.
#include "scene/drains.h"

#include "scene/actions.h"

enum {
    MAX_DRAIN_SIDE = 4096 // px; a drain's pixels are read on every step
};

static bool is_liquid(const silt_world *world, uint32_t id)
{
    silt_material material;
    return id != SILT_AIR && silt_material_get(world, id, &material, sizeof material) == SILT_OK &&
           material.kind == SILT_KIND_LIQUID;
}

// A row with no liquid is not written back, so that its tiles can sleep.
static silt_status drain_row(silt_world *world, silt_rect row)
{
    silt_pixel pixels[MAX_DRAIN_SIDE];
    const silt_status status = silt_terrain_read(world, row, pixels, sizeof pixels);
    bool wet = false;
    for (int32_t x = 0; x < row.width && status == SILT_OK; x++) {
        if (is_liquid(world, pixels[x].material)) {
            pixels[x] = (silt_pixel){0};
            wet = true;
        }
    }
    return wet ? silt_terrain_write(world, row, pixels, sizeof pixels) : status;
}

static silt_status drain(scene *scene, const action *action)
{
    const silt_rect rect = action->args.rect;
    silt_status status = silt_particles_drain(scene->world, rect, NULL);
    for (int32_t y = rect.y; y < rect.y + rect.height && status == SILT_OK; y++)
        status = drain_row(scene->world, (silt_rect){rect.x, y, rect.width, 1});
    return status;
}

static bool read_drain_rect(reader *in, const field *field, const node *value, void *member)
{
    const silt_rect *rect = member;
    return read_rect(in, field, value, member) &&
           ((rect->width <= MAX_DRAIN_SIDE && rect->height <= MAX_DRAIN_SIDE) ||
            FAIL_AT(in, value, "a drain's rect may be at most %d px a side", MAX_DRAIN_SIDE));
}

static const action_kind DRAIN = {
    drain, FIELDS(FIELD("rect", read_drain_rect, action, args.rect, WITHIN(MAX_COORDINATE), .required = true),
                  TIMING_FIELDS)};

bool load_drains(reader *in, const node *value)
{
    return load_continuous_actions(in, "a drain", &DRAIN, value);
}
