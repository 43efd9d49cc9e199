// Finding what changed in the view, and drawing and uploading only that.
#include "canvas.h"

enum {
    BYTES_PER_PIXEL = 4,
    CHANGES_AT_ONCE = 256,
    BLOB_REACH = 2,  // particle sizes: how far from its centre liquid may be drawn
    JOINT_REACH = 4, // px to each side of a joint's line
    // Each call of silt_draw sifts all the particles, at about the cost of drawing this many pixels for each.
    PIXELS_PER_PARTICLE = 2,
    EDGE_MARGIN = 2 // screen pixels: smoothed edges and the smallest bodies reach past their bounds
};

static const double WHOLE_PIXEL_ERROR = 1e-4;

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
    free(canvas->pieces);
    *canvas =
        (struct canvas){.bodies = canvas->bodies, .particles = canvas->particles, .joints = canvas->joints};
}

void canvas_close(canvas *canvas)
{
    free_picture(canvas);
    free(canvas->bodies.at);
    free(canvas->particles.at);
    free(canvas->joints.at);
}

static bool resize(canvas *canvas, SDL_Renderer *renderer, int width, int height)
{
    free_picture(canvas);
    canvas->spoilt = true;
    canvas->columns = (width + CANVAS_CELL_SIZE - 1) / CANVAS_CELL_SIZE;
    canvas->rows = (height + CANVAS_CELL_SIZE - 1) / CANVAS_CELL_SIZE;
    canvas->cells = calloc((size_t)canvas->columns * canvas->rows, sizeof(canvas_cell));
    canvas->pieces = calloc((size_t)canvas->columns * canvas->rows, sizeof(SDL_Rect));
    canvas->rgba = calloc((size_t)width * height, BYTES_PER_PIXEL);
    canvas->texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, width, height);
    if (canvas->cells && canvas->pieces && canvas->rgba && canvas->texture)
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
    const int past = EDGE_MARGIN + CANVAS_CELL_SIZE;
    return (cell_range){cell_at(x - EDGE_MARGIN, canvas->columns), cell_at(y - EDGE_MARGIN, canvas->rows),
                        cell_at(x + width * zoom + past, canvas->columns),
                        cell_at(y + height * zoom + past, canvas->rows)};
}

static uint64_t hash_in(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// Sums of hashes catch a thing that moved, came or went, with no need to match it with its former self. It
// lies within `reach` of the line between two places, which are measured from the camera.
static void add_thing(canvas *canvas, silt_vec from, silt_vec to, float reach, uint64_t hash)
{
    const silt_point origin = canvas->camera.origin;
    const silt_point corner = {origin.x + SDL_min(from.x, to.x) - reach,
                               origin.y + SDL_min(from.y, to.y) - reach};
    const cell_range range =
        cells_under(canvas, corner, fabsf(to.x - from.x) + 2 * reach, fabsf(to.y - from.y) + 2 * reach);
    hash = hash_in(hash_in(hash_in(hash_in(hash, from.x), from.y), to.x), to.y);
    for (int y = range.y0; y < range.y1; y++)
        for (int x = range.x0; x < range.x1; x++)
            canvas->cells[y * canvas->columns + x].things += hash;
}

static silt_status list_things(canvas *canvas, const silt_world *world, float particle_reach)
{
    const silt_point origin = canvas->camera.origin;
    const silt_rect view = camera_view(&canvas->camera, particle_reach);
    silt_status bodies, particles, joints;
    do
        bodies = silt_bodies_read_sprites(world, origin, view, canvas->bodies.at, sizeof(silt_sprite),
                                          canvas->bodies.capacity, &canvas->bodies.count);
    while (LIST_GREW(canvas->bodies, bodies));
    do
        particles =
            silt_particles_read_sprites(world, origin, view, canvas->particles.at, sizeof(silt_sprite),
                                        canvas->particles.capacity, &canvas->particles.count);
    while (LIST_GREW(canvas->particles, particles));
    do
        joints = silt_joints_get_all(world, canvas->joints.at, sizeof(silt_joint_state),
                                     canvas->joints.capacity, &canvas->joints.count);
    while (LIST_GREW(canvas->joints, joints));
    return bodies != SILT_OK ? bodies : particles != SILT_OK ? particles : joints;
}

static silt_vec from_camera(const canvas *canvas, silt_point place)
{
    return (silt_vec){(float)(place.x - canvas->camera.origin.x), (float)(place.y - canvas->camera.origin.y)};
}

static void mark_things(canvas *canvas, const stage *stage)
{
    const float particle_reach = (float)(BLOB_REACH * stage->survey.config.particle_size);
    notice_check(stage->notice, list_things(canvas, stage_world(stage), particle_reach));
    for (uint32_t i = 0; i < canvas->bodies.count; i++) {
        const silt_sprite *body = &canvas->bodies.at[i];
        add_thing(canvas, body->position, body->position, body->radius,
                  hash_in(hash_in(body->body, body->angle), body->radius));
    }
    for (uint32_t i = 0; i < canvas->particles.count; i++) {
        const silt_sprite *particle = &canvas->particles.at[i];
        add_thing(canvas, particle->position, particle->position, particle_reach,
                  hash_in(particle->color, particle->radius));
    }
    for (uint32_t i = 0; i < canvas->joints.count; i++) {
        const silt_joint_state *joint = &canvas->joints.at[i];
        add_thing(canvas, from_camera(canvas, joint->from), from_camera(canvas, joint->to), JOINT_REACH,
                  joint->id);
    }
    for (int i = 0; i < canvas->columns * canvas->rows; i++) {
        canvas_cell *cell = &canvas->cells[i];
        *cell = (canvas_cell){.things_drawn = cell->things,
                              .dirty = cell->dirty || canvas->spoilt || cell->things != cell->things_drawn};
    }
}

static void mark_rect(canvas *canvas, silt_rect rect)
{
    const cell_range range = cells_under(canvas, (silt_point){rect.x, rect.y}, rect.width, rect.height);
    for (int y = range.y0; y < range.y1; y++)
        for (int x = range.x0; x < range.x1; x++)
            canvas->cells[y * canvas->columns + x].dirty = true;
}

static void mark_terrain(canvas *canvas, silt_world *world)
{
    silt_rect changes[CHANGES_AT_ONCE];
    uint32_t count = CHANGES_AT_ONCE;
    while (count == CHANGES_AT_ONCE && silt_terrain_take_changes(world, changes, count, &count) == SILT_OK)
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

// Finds the run of dirty cells that starts at or after (x, y) in its row, with the rows below that are
// dirty all along it: a larger piece is shared better among the world's threads.
static cell_range next_piece(const canvas *canvas, int x, int y)
{
    while (x < canvas->columns && !all_dirty(canvas, y, x, x + 1))
        x++;
    cell_range piece = {x, y, x, y + 1};
    while (piece.x1 < canvas->columns && all_dirty(canvas, y, piece.x1, piece.x1 + 1))
        piece.x1++;
    while (piece.y1 < canvas->rows && all_dirty(canvas, piece.y1, piece.x0, piece.x1))
        piece.y1++;
    return piece;
}

static SDL_Rect pixels_of(const canvas *canvas, cell_range piece)
{
    const int x = piece.x0 * CANVAS_CELL_SIZE, y = piece.y0 * CANVAS_CELL_SIZE;
    return (SDL_Rect){x, y, SDL_min(piece.x1 * CANVAS_CELL_SIZE, canvas->camera.port.w) - x,
                      SDL_min(piece.y1 * CANVAS_CELL_SIZE, canvas->camera.port.h) - y};
}

// Turns the dirty cells into `pieces`, and gives their count.
static int list_pieces(canvas *canvas)
{
    int count = 0;
    for (int top = 0; top < canvas->rows; top++) {
        for (cell_range piece = next_piece(canvas, 0, top); piece.x0 < piece.x1;
             piece = next_piece(canvas, piece.x1, top)) {
            canvas->pieces[count++] = pixels_of(canvas, piece);
            for (int y = piece.y0; y < piece.y1; y++)
                for (int x = piece.x0; x < piece.x1; x++)
                    canvas->cells[y * canvas->columns + x].dirty = false;
        }
    }
    return count;
}

static int pitch_of(const canvas *canvas)
{
    return canvas->camera.port.w * BYTES_PER_PIXEL;
}

static uint8_t *corner_of(const canvas *canvas, SDL_Rect rect)
{
    return canvas->rgba + (size_t)rect.y * pitch_of(canvas) + (size_t)rect.x * BYTES_PER_PIXEL;
}

static void draw_rect(canvas *canvas, const stage *stage, SDL_Rect rect)
{
    silt_view view;
    silt_view_init(&view, sizeof view, rect.w, rect.h);
    view.zoom = canvas->camera.zoom;
    view.origin = (silt_point){canvas->camera.origin.x + rect.x / (double)view.zoom,
                               canvas->camera.origin.y + rect.y / (double)view.zoom};
    const silt_status status =
        silt_draw(stage_world(stage), &view, corner_of(canvas, rect), (size_t)pitch_of(canvas));
    canvas->spoilt |= !notice_check(stage->notice, status);
}

static void draw_pieces(canvas *canvas, const stage *stage)
{
    const int64_t call_cost = (int64_t)stage->survey.stats.particles * PIXELS_PER_PARTICLE;
    SDL_Rect bounds = {0};
    int64_t cost_apart = 0;
    for (const SDL_Rect *piece = canvas->pieces; piece < canvas->pieces + canvas->piece_count; piece++) {
        SDL_UnionRect(&bounds, piece, &bounds);
        cost_apart += call_cost + (int64_t)piece->w * piece->h;
    }
    const bool at_once = call_cost + (int64_t)bounds.w * bounds.h < cost_apart;
    if (at_once)
        draw_rect(canvas, stage, bounds);
    for (int i = 0; i < canvas->piece_count && !at_once; i++)
        draw_rect(canvas, stage, canvas->pieces[i]);
}

// Marks the cells that a rectangle of the picture touches.
static void mark_pixels(canvas *canvas, SDL_Rect rect)
{
    const int past = CANVAS_CELL_SIZE - 1;
    for (int y = cell_at(rect.y, canvas->rows); y < cell_at(rect.y + rect.h + past, canvas->rows); y++)
        for (int x = cell_at(rect.x, canvas->columns); x < cell_at(rect.x + rect.w + past, canvas->columns);
             x++)
            canvas->cells[y * canvas->columns + x].dirty = true;
}

static void move_pixels(canvas *canvas, SDL_Rect kept, SDL_Point shift)
{
    for (int row = 0; row < kept.h; row++) {
        const int y = shift.y > 0 ? kept.y + kept.h - 1 - row : kept.y + row;
        memmove(corner_of(canvas, (SDL_Rect){.x = kept.x, .y = y}),
                corner_of(canvas, (SDL_Rect){.x = kept.x - shift.x, .y = y - shift.y}),
                (size_t)kept.w * BYTES_PER_PIXEL);
    }
}

// After a pan by whole pixels, moves the picture and marks only what is new to the view or had things in it.
static bool scroll(canvas *canvas, const camera *camera)
{
    const SDL_Rect whole = {0, 0, camera->port.w, camera->port.h};
    const double dx = (canvas->camera.origin.x - camera->origin.x) * camera->zoom,
                 dy = (canvas->camera.origin.y - camera->origin.y) * camera->zoom;
    if (canvas->spoilt || camera->zoom != canvas->camera.zoom || fabs(dx) >= whole.w || fabs(dy) >= whole.h ||
        fabs(dx - round(dx)) + fabs(dy - round(dy)) > WHOLE_PIXEL_ERROR)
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
        if (canvas->cells[i].things_drawn)
            mark_pixels(canvas, (SDL_Rect){i % canvas->columns * CANVAS_CELL_SIZE + shift.x,
                                           i / canvas->columns * CANVAS_CELL_SIZE + shift.y, CANVAS_CELL_SIZE,
                                           CANVAS_CELL_SIZE});
        canvas->cells[i].things_drawn = 0;
    }
    return true;
}

void canvas_update(canvas *canvas, SDL_Renderer *renderer, const camera *camera, stage *stage)
{
    const SDL_Rect port = camera->port;
    if ((port.w != canvas->camera.port.w || port.h != canvas->camera.port.h) &&
        !resize(canvas, renderer, port.w, port.h)) {
        notice_error(stage->notice, "Cannot make a picture of %d x %d pixels", port.w, port.h);
        return;
    }
    const bool moved = !camera_equals(camera, &canvas->camera), scrolled = moved && scroll(canvas, camera);
    canvas->spoilt |= moved && !scrolled;
    canvas->camera = *camera;
    mark_things(canvas, stage);
    mark_terrain(canvas, stage_world(stage));
    canvas->spoilt = false;
    canvas->piece_count = list_pieces(canvas);
    draw_pieces(canvas, stage);
    if (scrolled)
        SDL_UpdateTexture(canvas->texture, NULL, canvas->rgba, pitch_of(canvas));
    for (int i = 0; i < canvas->piece_count && !scrolled; i++)
        SDL_UpdateTexture(canvas->texture, &canvas->pieces[i], corner_of(canvas, canvas->pieces[i]),
                          pitch_of(canvas));
}

void canvas_show(const canvas *canvas, SDL_Renderer *renderer, const camera *camera)
{
    if (!canvas->texture)
        return;
    const SDL_FPoint corner = camera_to_screen(camera, canvas->camera.origin);
    const float stretch = camera->zoom / canvas->camera.zoom;
    const SDL_FRect target = {corner.x, corner.y, (float)canvas->camera.port.w * stretch,
                              (float)canvas->camera.port.h * stretch};
    SDL_RenderCopyF(renderer, canvas->texture, NULL, &target);
}
