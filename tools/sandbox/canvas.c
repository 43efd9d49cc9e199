// Finding what changed in the view, and drawing and uploading only that.
#include "canvas.h"

enum {
    BYTES_PER_PIXEL = 4,
    CHANGES_AT_ONCE = 256,
    EDGE_MARGIN = 2 // screen pixels: smoothed edges and the smallest bodies reach past their bounds
};

// The cells [x0, x1) x [y0, y1).
typedef struct cell_range {
    int x0, y0, x1, y1;
} cell_range;

void canvas_close(canvas *canvas)
{
    if (canvas->texture)
        SDL_DestroyTexture(canvas->texture);
    free(canvas->rgba);
    free(canvas->cells);
    *canvas = (struct canvas){0};
}

static bool resize(canvas *canvas, SDL_Renderer *renderer, int width, int height)
{
    canvas_close(canvas);
    canvas->columns = (width + CANVAS_CELL_SIZE - 1) / CANVAS_CELL_SIZE;
    canvas->rows = (height + CANVAS_CELL_SIZE - 1) / CANVAS_CELL_SIZE;
    canvas->cells = calloc((size_t)canvas->columns * canvas->rows, sizeof(canvas_cell));
    canvas->rgba = calloc((size_t)width * height, BYTES_PER_PIXEL);
    canvas->texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, width, height);
    if (canvas->cells && canvas->rgba && canvas->texture)
        return true;
    canvas_close(canvas);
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

// Sums of hashes catch a body that moved, came or went, with no need to match it with its former self.
static void mark_bodies(canvas *canvas, const survey *survey)
{
    for (uint32_t i = 0; i < survey->body_count; i++) {
        const silt_body_state *body = &survey->bodies[i];
        const silt_point at = body->position;
        const double radius = body->radius;
        const uint64_t hash = hash_in(hash_in(hash_in(hash_in(body->id, at.x), at.y), body->angle), radius);
        const cell_range range =
            cells_under(canvas, (silt_point){at.x - radius, at.y - radius}, 2 * radius, 2 * radius);
        for (int y = range.y0; y < range.y1; y++)
            for (int x = range.x0; x < range.x1; x++)
                canvas->cells[y * canvas->columns + x].bodies += hash;
    }
    for (int i = 0; i < canvas->columns * canvas->rows; i++) {
        canvas_cell *cell = &canvas->cells[i];
        *cell = (canvas_cell){.bodies_drawn = cell->bodies,
                              .dirty = canvas->spoilt || cell->bodies != cell->bodies_drawn};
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

static silt_status draw_piece(canvas *canvas, silt_world *world, cell_range piece)
{
    const camera *camera = &canvas->camera;
    SDL_Rect rect = {piece.x0 * CANVAS_CELL_SIZE, piece.y0 * CANVAS_CELL_SIZE, 0, 0};
    rect.w = SDL_min(piece.x1 * CANVAS_CELL_SIZE, camera->port.w) - rect.x;
    rect.h = SDL_min(piece.y1 * CANVAS_CELL_SIZE, camera->port.h) - rect.y;
    for (int y = piece.y0; y < piece.y1; y++)
        for (int x = piece.x0; x < piece.x1; x++)
            canvas->cells[y * canvas->columns + x] = (canvas_cell){
                .bodies_drawn = canvas->cells[y * canvas->columns + x].bodies_drawn, .drawn = true};

    silt_view view;
    silt_view_init(&view, sizeof view, rect.w, rect.h);
    view.zoom = camera->zoom;
    view.origin = (silt_point){camera->origin.x + rect.x / (double)view.zoom,
                               camera->origin.y + rect.y / (double)view.zoom};
    const int pitch = camera->port.w * BYTES_PER_PIXEL;
    uint8_t *corner = canvas->rgba + (size_t)rect.y * pitch + (size_t)rect.x * BYTES_PER_PIXEL;
    const silt_status status = silt_draw(world, &view, corner, (size_t)pitch);
    SDL_UpdateTexture(canvas->texture, &rect, corner, pitch);
    return status;
}

void canvas_update(canvas *canvas, SDL_Renderer *renderer, const camera *camera, stage *stage)
{
    const SDL_Rect port = camera->port;
    if ((port.w != canvas->camera.port.w || port.h != canvas->camera.port.h) &&
        !resize(canvas, renderer, port.w, port.h)) {
        notice_error(stage->notice, "Cannot make a picture of %d x %d pixels", port.w, port.h);
        return;
    }
    canvas->spoilt |= !camera_equals(camera, &canvas->camera);
    canvas->camera = *camera;
    mark_bodies(canvas, &stage->survey);
    mark_terrain(canvas, stage_world(stage));
    canvas->spoilt = false;

    for (int y = 0; y < canvas->rows; y++)
        for (cell_range piece = next_piece(canvas, 0, y); piece.x0 < piece.x1;
             piece = next_piece(canvas, piece.x1, y))
            if (!notice_check(stage->notice, draw_piece(canvas, stage_world(stage), piece)))
                canvas->spoilt = true;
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
