// Drawing a view. The picture is cut into strips of rows, and each block draws every layer of its strip.
#include "render/draw.h"

#include <string.h>

enum {
    LARGEST_PICTURE = 32768
};

static const silt_view DEFAULT_VIEW = {
    .struct_size = sizeof(silt_view), .layers = SILT_DRAW_ALL, .zoom = 1, .background = 0xff1a1e28};

void silt_view_init(silt_view *view, size_t size, int32_t width, int32_t height)
{
    silt_view defaults = DEFAULT_VIEW;
    defaults.width = width;
    defaults.height = height;
    sl_struct_out(view, size, &defaults, sizeof defaults);
}

static silt_status read_view(const silt_view *given, silt_view *view)
{
    *view = DEFAULT_VIEW;
    TRY(sl_struct_in("view", view, sizeof *view, given));
    TRY(sl_check_range("the view's width", view->width, 1, LARGEST_PICTURE));
    return sl_check_range("the view's height", view->height, 1, LARGEST_PICTURE);
}

silt_status silt_view_fit(silt_view *view, silt_rect rect)
{
    STANDARD_FLOATS;
    silt_view whole;
    TRY(read_view(view, &whole));
    TRY(sl_check_rect(rect));
    const float zoom = min_f((float)whole.width / (float)max_i(rect.width, 1),
                             (float)whole.height / (float)max_i(rect.height, 1));
    view->zoom = clamp_f(zoom, 1.0F / 65536, 256);
    view->origin = (silt_point){rect.x + (rect.width - whole.width / (double)view->zoom) / 2,
                                rect.y + (rect.height - whole.height / (double)view->zoom) / 2};
    return SILT_OK;
}

static void draw_background(const strip *strip)
{
    const canvas *canvas = strip->canvas;
    const box bounds = canvas->world->terrain.bounds;
    const uint32_t inside = (canvas->view.background & 0xff000000) | swap_red_blue(canvas->view.background);
    const uint32_t beyond = (inside & 0xff000000) | (inside >> 1 & 0x7f7f7f);
    bool was_within = false;
    for (int32_t y = strip->part.y0; y < strip->part.y1; y++) {
        const int32_t world_y = strip->rows[y - strip->part.y0];
        const bool is_within = world_y >= bounds.y0 && world_y < bounds.y1;
        if (y > strip->part.y0 && is_within == was_within)
            memcpy(row_at(canvas, y), row_at(canvas, y - 1), (size_t)canvas->view.width * 4);
        else
            for (int32_t x = 0; x < canvas->view.width; x++)
                put_color(canvas, x, y,
                          box_holds(bounds, (cell){canvas->columns[x], world_y}) ? inside : beyond);
        was_within = is_within;
    }
}

// Burning things are drawn brighter than they are stored, and gases thin out as they age.
static void draw_special(const canvas *canvas, int32_t x, int32_t y, pixel value)
{
    const silt_material *material = &canvas->world->terrain.materials.defs[value.material];
    const uint32_t youth =
        material->lifetime > 0 && material->kind != SILT_KIND_POWDER && material->kind != SILT_KIND_LIQUID
            ? MAX_STATE + 1 - packed_state(value.packed_color)
            : MAX_STATE + 1;
    const uint32_t color = glowing(value.packed_color, (uint32_t)(material->glow * 16) * youth);
    const uint32_t opacity =
        material->kind != SILT_KIND_GAS ? 256 : (material->glow > 0 ? 96 : 32) + 10 * youth;
    blend_color(canvas, x, y, color, opacity);
}

// `part` is of the picture.
static void draw_page(const strip *strip, const page *shared, box part)
{
    // These are copies because a write to the picture could otherwise have changed any of them.
    const canvas *canvas = strip->canvas;
    const page page = {.cells = shared->cells, .packed = shared->packed};
    const int32_t *columns = canvas->columns;
    for (int32_t y = part.y0; y < part.y1; y++) {
        const int32_t down = strip->rows[y - strip->part.y0] & (TILE - 1);
        uint8_t *row = row_at(canvas, y);
        for (int32_t x = part.x0; x < part.x1; x++) {
            const pixel value = page_pixel(&page, columns[x] & (TILE - 1), down);
            const uint32_t color = value.packed_color | 0xff000000;
            if (canvas->special[value.material])
                draw_special(canvas, x, y, value);
            else if (value.material != SILT_AIR)
                memcpy(row + (size_t)x * 4, &color, sizeof color);
        }
    }
}

// Where the run of `places` that share a tile with the one at `first` ends.
static int32_t end_of_tile(const int32_t *places, int32_t first, int32_t count)
{
    int32_t end = first + 1;
    while (end < count && places[end] >> TILE_SHIFT == places[first] >> TILE_SHIFT)
        end++;
    return end;
}

// Tile by tile: from afar every pixel is a cache miss, and those of one tile can be waited for together.
static void draw_terrain(const strip *strip)
{
    const canvas *canvas = strip->canvas;
    const terrain *terrain = &canvas->world->terrain;
    const int32_t top = strip->part.y0, height = strip->part.y1 - top;
    for (int32_t y = 0, y_end; y < height; y = y_end) {
        y_end = end_of_tile(strip->rows, y, height);
        for (int32_t x = 0, x_end; x < canvas->view.width; x = x_end) {
            x_end = end_of_tile(canvas->columns, x, canvas->view.width);
            const page *page =
                terrain_page(terrain, canvas->columns[x] >> TILE_SHIFT, strip->rows[y] >> TILE_SHIFT);
            if (page != terrain->air)
                draw_page(strip, page, (box){x, top + y, x_end, top + y_end});
        }
    }
}

// A disc with a smooth edge, lit from above, and a dot that shows its turn.
static bool draw_body(void *context, const body *body)
{
    const strip *strip = context;
    const canvas *canvas = strip->canvas;
    const vec center = canvas_point(canvas, body->at);
    const float radius = max_f(body->radius * canvas->view.zoom, 0.6F);
    const bool dotted = radius >= 4;
    const vec dot = dotted ? vec_scale(vec_from_angle(body->angle), 0.6F * radius) : (vec){0, 0};
    const float shading = 0.2F / radius;
    const uint32_t color = swap_red_blue(canvas->world->bodies.cold.at[body->slot].color);
    const box part = box_intersect(strip->part, box_about(center, radius));
    for (int32_t y = part.y0; y < part.y1; y++) {
        for (int32_t x = part.x0; x < part.x1; x++) {
            const vec offset = vec_sub((vec){(float)x + 0.5F, (float)y + 0.5F}, center);
            const float cover = clamp_f(radius + 0.5F - vec_length(offset), 0, 1);
            const float marked =
                !dotted ? 0 : clamp_f(0.17F * radius + 0.5F - vec_length(vec_sub(offset, dot)), 0, 1);
            const float shade =
                clamp_f(0.15F + shading * (offset.y + 0.4F * offset.x) + 0.35F * marked, 0, 1);
            blend_color(canvas, x, y, mix_colors(color, 0, (uint32_t)(shade * 256)), (uint32_t)(cover * 256));
        }
    }
    return true;
}

static void draw_strip(void *context, uint32_t block)
{
    const canvas *canvas = context;
    const silt_view *view = &canvas->view;
    const span rows = block_span(block, STRIP_ROWS, (uint32_t)view->height);
    strip strip = {.canvas = canvas, .part = {0, (int32_t)rows.first, view->width, (int32_t)rows.end}};
    strip.pixels = (box){canvas->columns[0], pixel_under(view->origin.y, view->zoom, strip.part.y0 - 2),
                         canvas->columns[view->width - 1] + 1,
                         pixel_under(view->origin.y, view->zoom, strip.part.y1 + 1) + 1};
    for (int32_t y = strip.part.y0; y < strip.part.y1; y++)
        strip.rows[y - strip.part.y0] = pixel_under(view->origin.y, view->zoom, y);
    if (view->layers & SILT_DRAW_BACKGROUND)
        draw_background(&strip);
    if (view->layers & SILT_DRAW_TERRAIN)
        draw_terrain(&strip);
    if (view->layers & SILT_DRAW_PARTICLES)
        sl_draw_particles(&strip, block);
    if (view->layers & SILT_DRAW_JOINTS)
        sl_draw_joints(&strip);
    if (view->layers & SILT_DRAW_BODIES)
        sl_bodies_visit_except(&canvas->world->bodies, BODY_SENSOR, box_grow(strip.pixels, 1), draw_body,
                               &strip);
}

silt_status silt_draw(silt_world *world, const silt_view *view, uint8_t *rgba, size_t pitch)
{
    ENTER(world);
    REQUIRE(rgba);
    canvas canvas = {.world = world, .pitch = pitch};
    canvas.rgba = rgba;
    TRY(read_view(view, &canvas.view));
    TRY(sl_check_point("origin", canvas.view.origin));
    TRY(sl_check_range("zoom", canvas.view.zoom, 1.0 / 65536, 256));
    if (pitch < (size_t)canvas.view.width * 4)
        return FAIL(SILT_ERROR_ARGUMENT, "pitch is %zu bytes, less than a row of %d pixels", pitch,
                    canvas.view.width);

    ARRAY(int32_t) columns = {0};
    if (!ARRAY_RESIZE(&world->heap, columns, canvas.view.width))
        return FAIL_MEMORY();
    for (int32_t x = 0; x < canvas.view.width; x++)
        columns.at[x] = pixel_under(canvas.view.origin.x, canvas.view.zoom, x);
    canvas.columns = columns.at;
    const materials *materials = &world->terrain.materials;
    for (uint32_t id = 0; id < materials->count; id++)
        canvas.special[id] = materials->defs[id].glow > 0 || materials->kinds[id] == SILT_KIND_GAS;
    const uint32_t strips = divide_up((uint32_t)canvas.view.height, STRIP_ROWS);
    const bool ready =
        !(canvas.view.layers & SILT_DRAW_PARTICLES) || sl_bin_particles(&canvas, &world->heap, strips);
    if (ready)
        sl_jobs_run(&world->jobs, "draw", draw_strip, &canvas, strips);
    ARRAY_FREE(&world->heap, columns);
    ARRAY_FREE(&world->heap, canvas.binned);
    ARRAY_FREE(&world->heap, canvas.bin_ends);
    return ready ? SILT_OK : FAIL_MEMORY();
}
