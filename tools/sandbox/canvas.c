// Finds what changed in the view, and redraws and uploads only that.
#include "canvas.h"

enum {
    BYTES_PER_PIXEL = 4,
    CHANGE_BATCH_SIZE = 256,
    PARTICLE_REACH = 8, // how far from its centre a fast particle may be drawn, in particle sizes
    JOINT_REACH = 4,    // px to each side of a joint's line
    // Each call of silt_draw culls all the particles. Culling one costs about as much as drawing this many
    // pixels.
    PIXELS_PER_PARTICLE = 2,
    EDGE_MARGIN = 2 // screen pixels: smoothed edges and the smallest bodies reach past their bounds
};

// A pan within this many screen pixels of a whole number counts as whole, which allows for rounding errors.
static const double WHOLE_PIXEL_TOLERANCE = 1e-4;

// The cells [x0, x1) x [y0, y1).
typedef struct cell_range {
    int x0, y0, x1, y1;
} cell_range;

static void free_picture(canvas *canvas)
{
    if (canvas->texture)
        SDL_DestroyTexture(canvas->texture);
    free(canvas->rgba);
    free(canvas->cells);
    free(canvas->dirty_rects);
    *canvas = (struct canvas){.bodies = canvas->bodies,
                              .flashes = canvas->flashes,
                              .particles = canvas->particles,
                              .joints = canvas->joints};
}

void canvas_close(canvas *canvas)
{
    free_picture(canvas);
    free(canvas->bodies.items);
    free(canvas->particles.items);
    free(canvas->joints.items);
    free(canvas->flashes.items);
}

static bool resize(canvas *canvas, SDL_Renderer *renderer, int width, int height)
{
    free_picture(canvas);
    canvas->needs_full_redraw = true;
    canvas->columns = (width + CANVAS_CELL_SIZE - 1) / CANVAS_CELL_SIZE;
    canvas->rows = (height + CANVAS_CELL_SIZE - 1) / CANVAS_CELL_SIZE;
    canvas->cells = calloc((size_t)canvas->columns * canvas->rows, sizeof(canvas_cell));
    canvas->dirty_rects = calloc((size_t)canvas->columns * canvas->rows, sizeof(SDL_Rect));
    canvas->rgba = calloc((size_t)width * height, BYTES_PER_PIXEL);
    canvas->texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, width, height);
    if (canvas->cells && canvas->dirty_rects && canvas->rgba && canvas->texture)
        return true;
    free_picture(canvas);
    return false;
}

static int cell_at(double screen, int count)
{
    return (int)SDL_clamp(screen / CANVAS_CELL_SIZE, 0, count);
}

static cell_range cells_under(const canvas *canvas, silt_point corner, double width, double height)
{
    const double zoom = canvas->camera.zoom;
    const double x = (corner.x - canvas->camera.origin.x) * zoom,
                 y = (corner.y - canvas->camera.origin.y) * zoom;
    const int round_up = EDGE_MARGIN + CANVAS_CELL_SIZE;
    return (cell_range){cell_at(x - EDGE_MARGIN, canvas->columns), cell_at(y - EDGE_MARGIN, canvas->rows),
                        cell_at(x + width * zoom + round_up, canvas->columns),
                        cell_at(y + height * zoom + round_up, canvas->rows)};
}

static uint64_t hash_combine(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// Adds a sprite's hash to every cell that it may touch. A changed sum reveals a sprite that moved, appeared
// or vanished, without matching sprites between frames. The sprite lies within `reach` of a segment whose
// ends are relative to the camera.
static void hash_sprite_into_cells(canvas *canvas, silt_vec from, silt_vec to, float reach, uint64_t hash)
{
    const silt_point origin = canvas->camera.origin;
    const silt_point corner = {origin.x + SDL_min(from.x, to.x) - reach,
                               origin.y + SDL_min(from.y, to.y) - reach};
    const cell_range range =
        cells_under(canvas, corner, fabsf(to.x - from.x) + 2 * reach, fabsf(to.y - from.y) + 2 * reach);
    hash = hash_combine(hash_combine(hash_combine(hash_combine(hash, from.x), from.y), to.x), to.y);
    for (int y = range.y0; y < range.y1; y++)
        for (int x = range.x0; x < range.x1; x++)
            canvas->cells[y * canvas->columns + x].sprite_hash += hash;
}

static silt_status read_sprites(canvas *canvas, const silt_world *world, float particle_reach)
{
    const silt_point origin = canvas->camera.origin;
    const silt_rect view = camera_view(&canvas->camera, particle_reach);
    silt_status bodies, particles, joints;
    do
        bodies = silt_bodies_read_sprites(world, origin, view, canvas->bodies.items, sizeof(silt_sprite),
                                          canvas->bodies.capacity, &canvas->bodies.count);
    while (ARRAY_GROW_TO_RETRY(canvas->bodies, bodies));
    do
        particles =
            silt_particles_read_sprites(world, origin, view, canvas->particles.items, sizeof(silt_sprite),
                                        canvas->particles.capacity, &canvas->particles.count);
    while (ARRAY_GROW_TO_RETRY(canvas->particles, particles));
    do
        joints = silt_joints_get_all(world, canvas->joints.items, sizeof(silt_joint_state),
                                     canvas->joints.capacity, &canvas->joints.count);
    while (ARRAY_GROW_TO_RETRY(canvas->joints, joints));
    if (bodies != SILT_OK)
        return bodies;
    return particles != SILT_OK ? particles : joints;
}

static silt_vec from_camera(const canvas *canvas, silt_point position)
{
    return (silt_vec){(float)(position.x - canvas->camera.origin.x),
                      (float)(position.y - canvas->camera.origin.y)};
}

// Returns how far a change shows through the effects, in px of the world.
static float effect_reach(const canvas *canvas)
{
    return SILT_EFFECT_REACH * (canvas->camera.zoom < 1 ? 2 / canvas->camera.zoom : 1);
}

// A flash counts as a sprite that is new in every step.
static void hash_flashes_into_cells(canvas *canvas, const simulation *simulation)
{
    silt_status status;
    do
        status = silt_draw_get_flashes(simulation_world(simulation), canvas->flashes.items,
                                       canvas->flashes.capacity, &canvas->flashes.count);
    while (ARRAY_GROW_TO_RETRY(canvas->flashes, status));
    for (uint32_t i = 0; status == SILT_OK && i < canvas->flashes.count; i++) {
        const silt_rect rect = canvas->flashes.items[i];
        hash_sprite_into_cells(canvas, from_camera(canvas, (silt_point){rect.x, rect.y}),
                               from_camera(canvas, (silt_point){rect.x + rect.width, rect.y + rect.height}),
                               0, simulation->info.stats.step + 1);
    }
}

// Marks the cells around one whose sprites have changed, since they may shine or shade liquid.
static void mark_around(canvas *canvas, int column, int row, int reach)
{
    for (int y = SDL_max(row - reach, 0); y < SDL_min(row + reach + 1, canvas->rows); y++)
        for (int x = SDL_max(column - reach, 0); x < SDL_min(column + reach + 1, canvas->columns); x++)
            canvas->cells[y * canvas->columns + x].dirty = true;
}

static void mark_changed_sprites(canvas *canvas, const simulation *simulation)
{
    const float particle_reach = (float)(PARTICLE_REACH * simulation->info.config.particle_size);
    notify_if_failed(simulation->notification,
                     read_sprites(canvas, simulation_world(simulation), particle_reach));
    for (uint32_t i = 0; i < canvas->bodies.count; i++) {
        const silt_sprite *body = &canvas->bodies.items[i];
        hash_sprite_into_cells(
            canvas, body->position, body->position, body->radius,
            hash_combine(hash_combine(body->body + body->shape_key, body->angle), body->radius));
    }
    for (uint32_t i = 0; i < canvas->particles.count; i++) {
        const silt_sprite *particle = &canvas->particles.items[i];
        hash_sprite_into_cells(canvas, particle->position, particle->position, particle_reach,
                               hash_combine(particle->color, particle->radius));
    }
    for (uint32_t i = 0; i < canvas->joints.count; i++) {
        const silt_joint_state *joint = &canvas->joints.items[i];
        hash_sprite_into_cells(canvas, from_camera(canvas, joint->from), from_camera(canvas, joint->to),
                               JOINT_REACH, joint->id);
    }
    hash_flashes_into_cells(canvas, simulation);
    const int reach = (int)ceilf(effect_reach(canvas) * canvas->camera.zoom / CANVAS_CELL_SIZE);
    for (int i = 0; i < canvas->columns * canvas->rows; i++) {
        canvas_cell *cell = &canvas->cells[i];
        if (cell->sprite_hash != cell->drawn_sprite_hash)
            mark_around(canvas, i % canvas->columns, i / canvas->columns, reach);
        *cell = (canvas_cell){.drawn_sprite_hash = cell->sprite_hash,
                              .dirty = cell->dirty || canvas->needs_full_redraw};
    }
}

static void mark_rect(canvas *canvas, silt_rect rect)
{
    const double reach = effect_reach(canvas);
    const cell_range range = cells_under(canvas, (silt_point){rect.x - reach, rect.y - reach},
                                         rect.width + 2 * reach, rect.height + 2 * reach);
    for (int y = range.y0; y < range.y1; y++)
        for (int x = range.x0; x < range.x1; x++)
            canvas->cells[y * canvas->columns + x].dirty = true;
}

static void mark_terrain(canvas *canvas, silt_world *world)
{
    silt_rect changes[CHANGE_BATCH_SIZE];
    uint32_t count = CHANGE_BATCH_SIZE;
    while (count == CHANGE_BATCH_SIZE && silt_terrain_take_changes(world, changes, count, &count) == SILT_OK)
        for (uint32_t i = 0; i < count; i++)
            mark_rect(canvas, changes[i]);
}

static bool all_dirty(const canvas *canvas, int y, int x0, int x1)
{
    for (int x = x0; x < x1; x++)
        if (!canvas->cells[y * canvas->columns + x].dirty)
            return false;
    return true;
}

// Finds the next run of dirty cells from (x, y), and extends it down over the rows that are dirty along all
// of it. A larger rectangle divides better among the world's threads.
static cell_range next_dirty_range(const canvas *canvas, int x, int y)
{
    while (x < canvas->columns && !all_dirty(canvas, y, x, x + 1))
        x++;
    cell_range area = {x, y, x, y + 1};
    while (area.x1 < canvas->columns && all_dirty(canvas, y, area.x1, area.x1 + 1))
        area.x1++;
    while (area.y1 < canvas->rows && all_dirty(canvas, area.y1, area.x0, area.x1))
        area.y1++;
    return area;
}

static SDL_Rect pixels_of(const canvas *canvas, cell_range area)
{
    const int x = area.x0 * CANVAS_CELL_SIZE, y = area.y0 * CANVAS_CELL_SIZE;
    return (SDL_Rect){x, y, SDL_min(area.x1 * CANVAS_CELL_SIZE, canvas->camera.viewport.w) - x,
                      SDL_min(area.y1 * CANVAS_CELL_SIZE, canvas->camera.viewport.h) - y};
}

// Merges the dirty cells into `dirty_rects`, and returns their count.
static int collect_dirty_rects(canvas *canvas)
{
    int count = 0;
    for (int top = 0; top < canvas->rows; top++) {
        for (cell_range area = next_dirty_range(canvas, 0, top); area.x0 < area.x1;
             area = next_dirty_range(canvas, area.x1, top)) {
            canvas->dirty_rects[count++] = pixels_of(canvas, area);
            for (int y = area.y0; y < area.y1; y++)
                for (int x = area.x0; x < area.x1; x++)
                    canvas->cells[y * canvas->columns + x].dirty = false;
        }
    }
    return count;
}

static int pitch_of(const canvas *canvas)
{
    return canvas->camera.viewport.w * BYTES_PER_PIXEL;
}

static uint8_t *first_byte_of(const canvas *canvas, SDL_Rect rect)
{
    return canvas->rgba + (size_t)rect.y * pitch_of(canvas) + (size_t)rect.x * BYTES_PER_PIXEL;
}

static void draw_rect(canvas *canvas, const simulation *simulation, SDL_Rect rect)
{
    silt_view view;
    silt_view_init(&view, sizeof view, rect.w, rect.h);
    view.zoom = canvas->camera.zoom;
    view.origin = (silt_point){canvas->camera.origin.x + rect.x / (double)view.zoom,
                               canvas->camera.origin.y + rect.y / (double)view.zoom};
    const silt_status status =
        silt_draw(simulation_world(simulation), &view, first_byte_of(canvas, rect), (size_t)pitch_of(canvas));
    canvas->needs_full_redraw |= !notify_if_failed(simulation->notification, status);
}

// Draws the dirty rectangles one by one, or their bounding box if that is cheaper.
static void draw_dirty_rects(canvas *canvas, const simulation *simulation)
{
    const int64_t call_cost = (int64_t)simulation->info.stats.particles * PIXELS_PER_PARTICLE;
    SDL_Rect bounds = {0};
    int64_t separate_cost = 0;
    for (const SDL_Rect *area = canvas->dirty_rects; area < canvas->dirty_rects + canvas->dirty_rect_count;
         area++) {
        SDL_UnionRect(&bounds, area, &bounds);
        separate_cost += call_cost + (int64_t)area->w * area->h;
    }
    if (call_cost + (int64_t)bounds.w * bounds.h < separate_cost) {
        draw_rect(canvas, simulation, bounds);
        return;
    }
    for (int i = 0; i < canvas->dirty_rect_count; i++)
        draw_rect(canvas, simulation, canvas->dirty_rects[i]);
}

// Marks the cells that a rectangle of the picture touches.
static void mark_pixels(canvas *canvas, SDL_Rect rect)
{
    const int round_up = CANVAS_CELL_SIZE - 1;
    for (int y = cell_at(rect.y, canvas->rows); y < cell_at(rect.y + rect.h + round_up, canvas->rows); y++)
        for (int x = cell_at(rect.x, canvas->columns);
             x < cell_at(rect.x + rect.w + round_up, canvas->columns); x++)
            canvas->cells[y * canvas->columns + x].dirty = true;
}

static void move_pixels(canvas *canvas, SDL_Rect kept, SDL_Point shift)
{
    for (int row = 0; row < kept.h; row++) {
        const int y = shift.y > 0 ? kept.y + kept.h - 1 - row : kept.y + row;
        memmove(first_byte_of(canvas, (SDL_Rect){.x = kept.x, .y = y}),
                first_byte_of(canvas, (SDL_Rect){.x = kept.x - shift.x, .y = y - shift.y}),
                (size_t)kept.w * BYTES_PER_PIXEL);
    }
}

// If the camera panned by whole pixels, shifts the picture and marks only the cells that are newly visible or
// held sprites. Returns whether it did.
static bool scroll(canvas *canvas, const camera *camera)
{
    const SDL_Rect whole = {0, 0, camera->viewport.w, camera->viewport.h};
    const double dx = (canvas->camera.origin.x - camera->origin.x) * camera->zoom,
                 dy = (canvas->camera.origin.y - camera->origin.y) * camera->zoom;
    if (canvas->needs_full_redraw || camera->zoom != canvas->camera.zoom || fabs(dx) >= whole.w ||
        fabs(dy) >= whole.h || fabs(dx - round(dx)) + fabs(dy - round(dy)) > WHOLE_PIXEL_TOLERANCE)
        return false;
    const SDL_Point shift = {(int)round(dx), (int)round(dy)};
    SDL_Rect kept = {0};
    SDL_IntersectRect(&whole, &(SDL_Rect){shift.x, shift.y, whole.w, whole.h}, &kept);
    move_pixels(canvas, kept, shift);
    if (shift.x)
        mark_pixels(canvas, (SDL_Rect){shift.x > 0 ? 0 : kept.w, 0, abs(shift.x), whole.h});
    if (shift.y)
        mark_pixels(canvas, (SDL_Rect){0, shift.y > 0 ? 0 : kept.h, whole.w, abs(shift.y)});
    for (int i = 0; i < canvas->columns * canvas->rows; i++) {
        if (canvas->cells[i].drawn_sprite_hash)
            mark_pixels(canvas, (SDL_Rect){i % canvas->columns * CANVAS_CELL_SIZE + shift.x,
                                           i / canvas->columns * CANVAS_CELL_SIZE + shift.y, CANVAS_CELL_SIZE,
                                           CANVAS_CELL_SIZE});
        canvas->cells[i].drawn_sprite_hash = 0;
    }
    return true;
}

void canvas_update(canvas *canvas, SDL_Renderer *renderer, const camera *camera, simulation *simulation)
{
    const SDL_Rect viewport = camera->viewport;
    if ((viewport.w != canvas->camera.viewport.w || viewport.h != canvas->camera.viewport.h) &&
        !resize(canvas, renderer, viewport.w, viewport.h)) {
        notify_error(simulation->notification, "Cannot make a picture of %d x %d pixels", viewport.w,
                     viewport.h);
        return;
    }
    const bool moved = !camera_equals(camera, &canvas->camera), scrolled = moved && scroll(canvas, camera);
    canvas->needs_full_redraw |= moved && !scrolled;
    canvas->camera = *camera;
    mark_changed_sprites(canvas, simulation);
    mark_terrain(canvas, simulation_world(simulation));
    canvas->needs_full_redraw = false;
    canvas->dirty_rect_count = collect_dirty_rects(canvas);
    draw_dirty_rects(canvas, simulation);
    if (scrolled)
        SDL_UpdateTexture(canvas->texture, NULL, canvas->rgba, pitch_of(canvas));
    for (int i = 0; i < canvas->dirty_rect_count && !scrolled; i++)
        SDL_UpdateTexture(canvas->texture, &canvas->dirty_rects[i],
                          first_byte_of(canvas, canvas->dirty_rects[i]), pitch_of(canvas));
}

void canvas_show(const canvas *canvas, SDL_Renderer *renderer, const camera *camera)
{
    if (!canvas->texture)
        return;
    const SDL_FPoint corner = camera_to_screen(camera, canvas->camera.origin);
    const float stretch = camera->zoom / canvas->camera.zoom;
    const SDL_FRect target = {corner.x, corner.y, (float)canvas->camera.viewport.w * stretch,
                              (float)canvas->camera.viewport.h * stretch};
    SDL_RenderCopyF(renderer, canvas->texture, NULL, &target);
}
