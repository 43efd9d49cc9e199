// The public functions of draw.h.
#include "render/draw.h"
#include "api/arguments.h"
#include "particles/freezing.h"
#include "render/canvas.h"
#include "render/color.h"
#include "render/flashes.h"
#include "render/view.h"

// A program whose view has no `effects` may redraw only the pixels that change, so it gets none.
static const silt_view DEFAULT_VIEW = {
    .struct_size = sizeof(silt_view), .layers = SILT_DRAW_ALL, .zoom = 1, .background = 0xff1a1e28};

void silt_view_init(silt_view *view, size_t size, int32_t width, int32_t height)
{
    silt_view defaults = DEFAULT_VIEW;
    defaults.width = width;
    defaults.height = height;
    defaults.effects = SILT_EFFECTS_ALL;
    sl_struct_out(view, size, &defaults, sizeof defaults);
}

static silt_status read_view(const silt_view *given, silt_view *view)
{
    *view = DEFAULT_VIEW;
    TRY(sl_struct_in("view", view, sizeof *view, given));
    TRY(sl_check_range("the view's width", view->width, 1, MAX_PICTURE_SIDE));
    return sl_check_range("the view's height", view->height, 1, MAX_PICTURE_SIDE);
}

silt_status silt_view_fit(silt_view *view, silt_rect rect)
{
    STANDARD_FLOATS;
    silt_view whole;
    TRY(read_view(view, &whole));
    TRY(sl_check_rect(rect));
    sl_view_fit(&whole, rect);
    // The caller's struct may be too short to hold both fields.
    sl_struct_out(view, view->struct_size, &whole, sizeof whole);
    return SILT_OK;
}

silt_status silt_draw(silt_world *world, const silt_view *view, uint8_t *rgba, size_t pitch)
{
    ENTER(world);
    REQUIRE(rgba);
    silt_view whole;
    TRY(read_view(view, &whole));
    TRY(sl_check_point("origin", whole.origin));
    TRY(sl_check_range("zoom", whole.zoom, MIN_ZOOM, MAX_ZOOM));
    TRY(sl_check_range("effects", whole.effects, 0, SILT_EFFECTS_ALL));
    TRY(sl_check_pitch(pitch, whole.width, BYTES_PER_PIXEL));
    uint32_t shown;
    if (!sl_show_frozen_particles(&world->particles,
                                  box_grow(canvas_pixels(&(canvas){.view = whole}, 0), TILE), &shown))
        return FAIL_MEMORY();
    const silt_status status = sl_draw(world, &whole, rgba, pitch);
    sl_hide_frozen_particles(&world->particles, shown);
    return status;
}

silt_status silt_draw_get_flashes(const silt_world *world, silt_rect *rects, uint32_t capacity,
                                  uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    *count = world->coupling.flashes.count;
    TRY(sl_check_buffer(rects, sizeof *rects, capacity, *count));
    for (uint32_t i = 0; i < *count; i++) {
        const box reach = sl_flash_reach(&world->coupling.flashes.at[i]);
        rects[i] = (silt_rect){reach.x0, reach.y0, reach.x1 - reach.x0, reach.y1 - reach.y0};
    }
    return SILT_OK;
}
