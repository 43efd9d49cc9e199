// Searching the terrain for loose pieces, and lifting each out of it.
#include "coupling/destruction/collapse.h"

#include "base/sort.h"
#include "bodies/shapes/draft.h"
#include "bodies/store/body_def.h"
#include "coupling/destruction/fragments.h"
#include "coupling/destruction/notices.h"
#include "terrain/cuts.h"

enum {
    MAX_KEPT_TILES = 256 // The memory of a search or a log that grew larger than this is given back.
};

// The ground within a box of the terrain.
typedef struct ground_window {
    const terrain *terrain;
    box pixels;
} ground_window;

static void read_ground(const void *context, cell tile, uint64_t rows[TILE])
{
    const ground_window *window = context;
    const page *page = terrain_page(window->terrain, tile.x, tile.y);
    const box local = box_in_tile(window->pixels, tile);
    const uint64_t columns = bit_span(local.x0, local.x1);
    for (int32_t y = 0; y < TILE; y++)
        rows[y] = y >= local.y0 && y < local.y1 ? page_ground(page, y) & columns : 0;
}

static bool has_indestructible(const void *context, cell tile, const uint64_t rows[TILE])
{
    const ground_window *window = context;
    const page *page = terrain_page(window->terrain, tile.x, tile.y);
    uint32_t common = PACKED_DESTRUCTIBLE;
    for (int32_t y = 0; y < TILE && common; y++)
        EACH_BIT (x, rows[y])
            common &= page_pixel(page, x, y).packed_color;
    return !common;
}

// Lifting one piece

typedef void piece_visitor(void *context, cell at, pixel value);

static void visit_piece(const coupling *coupling, const piece *piece, piece_visitor *visit, void *context)
{
    for (uint32_t i = piece->tiles.first; i < piece->tiles.end; i++) {
        const piece_tile *tile = &coupling->destruction.search.piece_tiles.at[i];
        const page *page = terrain_page(coupling->terrain, tile->at.x, tile->at.y);
        for (int32_t y = 0; y < TILE; y++)
            EACH_BIT (x, tile->rows[y])
                visit(context, (cell){tile->at.x * TILE + x, tile->at.y * TILE + y}, page_pixel(page, x, y));
    }
}

// Takes the memory for erasing a piece. If it is `attached`, erasing it is a cut like any other.
static bool open_piece(coupling *coupling, const piece *piece, bool attached)
{
    for (uint32_t i = piece->tiles.first; i < piece->tiles.end; i++) {
        const cell at = coupling->destruction.search.piece_tiles.at[i].at;
        if (!sl_batch_open(coupling_batch(coupling), at) ||
            (attached && !sl_cuts_note_tile(coupling->terrain, at)))
            return false;
    }
    return true;
}

static void erase_piece(const coupling *coupling, const piece *piece)
{
    for (uint32_t i = piece->tiles.first; i < piece->tiles.end; i++) {
        const piece_tile *tile = &coupling->destruction.search.piece_tiles.at[i];
        batch_tile *open = batch_find(coupling_batch(coupling), tile->at);
        for (int32_t y = 0; y < TILE; y++)
            EACH_BIT (x, tile->rows[y])
                batch_tile_set(open, &coupling->terrain->materials, (cell){x, y}, (pixel){0});
    }
}

static void crumble_pixel(void *coupling, cell at, pixel value)
{
    sl_add_debris(coupling, pixel_center(at), (vec){0, 0}, value);
}

static silt_status crumble(coupling *coupling, const piece *piece, bool attached)
{
    if (!sl_particles_reserve(coupling->particles, piece->pixel_count) ||
        !open_piece(coupling, piece, attached))
        return SILT_ERROR_MEMORY;
    visit_piece(coupling, piece, crumble_pixel, coupling);
    erase_piece(coupling, piece);
    return SILT_OK;
}

// A piece on its way into a draft.
typedef struct casting {
    const materials *materials;
    cell origin; // of its picture, in the world
    shape_draft draft;
    double friction, restitution; // sums over its pixels
    bool failed;
} casting;

static void cast_pixel(void *context, cell at, pixel value)
{
    casting *job = context;
    job->friction += (double)job->materials->defs[value.material].friction;
    job->restitution += (double)job->materials->defs[value.material].restitution;
    job->failed =
        job->failed || !sl_draft_set(&job->draft, (cell){at.x - job->origin.x, at.y - job->origin.y}, value);
}

// Its surface is the mean of its pixels' materials.
static silt_body_def describe_casting(const casting *job, const shape *shape)
{
    silt_body_def def = sl_default_body_def;
    def.position = position_to_point(position_add(pixel_corner(job->origin), shape->mass.center));
    def.density = max_f(shape->mass.density, MIN_BODY_DENSITY);
    def.friction = (float)(job->friction / shape->pixel_count);
    def.restitution = (float)(job->restitution / shape->pixel_count);
    return def;
}

// How a piece leaves the terrain.
typedef struct departure {
    bool attached; // it is still joined to ground that stays
    bool rejoin;
} departure;

static silt_status make_body(coupling *coupling, const piece *piece, departure how, uint32_t *slot)
{
    const box bounds = piece->bounds;
    if (max_i(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0) > SILT_MAX_SHAPE_SIZE ||
        coupling->bodies->count == SILT_MAX_BODIES)
        return SILT_ERROR_LIMIT;
    shape_pool *pool = &coupling->bodies->shapes.pool;
    casting job = {&coupling->terrain->materials, {bounds.x0, bounds.y0}, .draft = {.pool = pool}};
    visit_piece(coupling, piece, cast_pixel, &job);
    shape *made = NULL;
    const bool ready = !job.failed && sl_draft_finish(&job.draft, job.materials, false, &made) &&
                       sl_reserve_pieces(coupling, 1) && sl_reserve_notices(coupling, 1) &&
                       open_piece(coupling, piece, how.attached);
    sl_draft_free(&job.draft);
    if (ready) {
        erase_piece(coupling, piece);
        *slot = sl_create_piece(coupling, describe_casting(&job, made), made, how.rejoin);
        sl_notify_about(coupling, SILT_EVENT_DETACHED, *slot, NO_SLOT);
    }
    sl_shape_release(pool, made);
    return ready ? SILT_OK : SILT_ERROR_MEMORY;
}

// Lifts the pieces that the search found, except `skipped`. False means that memory ran out.
static bool lift_pieces(coupling *coupling, departure how, const piece *skipped)
{
    piece_search *search = &coupling->destruction.search;
    bool whole = true;
    for (uint32_t i = 0; i < search->pieces.count; i++) {
        const piece *piece = &search->pieces.at[i];
        if (piece == skipped)
            continue;
        uint32_t slot;
        silt_status status = SILT_ERROR_LIMIT;
        if (piece->pixel_count >= coupling->config->crumb_size)
            status = make_body(coupling, piece, how, &slot);
        else if (piece->pixel_count <= debris_room(coupling))
            status = crumble(coupling, piece, how.attached);
        if (status != SILT_OK)
            sl_notify_stuck(coupling, piece->bounds);
        whole &= status != SILT_ERROR_MEMORY;
    }
    sl_batch_publish(coupling_batch(coupling));
    sl_bodies_sort_if_stale(coupling->bodies);
    if (search->tiles.count > MAX_KEPT_TILES)
        sl_search_free(search);
    return whole;
}

// Collapse

static bool cut_precedes(const void *first, const void *second)
{
    const cell a = ((const cut_tile *)first)->at, b = ((const cut_tile *)second)->at;
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

bool sl_drop_loose_pieces(coupling *coupling)
{
    terrain *terrain = coupling->terrain;
    cut_log *log = &terrain->cuts;
    if (log->tiles.count == 0)
        return true;
    piece_search *search = &coupling->destruction.search;
    const ground_window window = {terrain, terrain->bounds};
    sl_search_begin(search, (ground_source){&window, read_ground, has_indestructible, terrain->bounds,
                                            coupling->config->collapse_limit});
    sl_sort_in_place(log->tiles.at, sizeof *log->tiles.at, log->tiles.count, cut_precedes);
    for (uint32_t i = 0; i < log->tiles.count; i++)
        sl_search_seed(search, log->tiles.at[i].at, log->tiles.at[i].had, log->tiles.at[i].made);
    const bool searched = sl_search_run(search);
    if (!searched)
        sl_notify_stuck(coupling, tile_pixels(log->tiles.at[0].at));
    sl_cuts_truncate(terrain, 0);
    if (log->tiles.capacity > MAX_KEPT_TILES)
        ARRAY_FREE(terrain->heap, log->tiles);
    return lift_pieces(coupling, (departure){.rejoin = true}, NULL) && searched;
}

// Detaching

// To the search, all the ground in the window is new, so every piece of it is loose.
static bool find_pieces_in(piece_search *search, const ground_window *window)
{
    uint64_t all[TILE];
    for (int32_t y = 0; y < TILE; y++)
        all[y] = UINT64_MAX;
    sl_search_begin(search, (ground_source){window, read_ground, .max_pixels = UINT32_MAX});
    const box tiles = tiles_of(window->pixels);
    for (int32_t y = tiles.y0; y < tiles.y1; y++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            sl_search_seed(search, (cell){x, y}, NULL, all);
    return sl_search_run(search);
}

silt_status sl_detach(coupling *coupling, box pixels, bool rejoin, uint32_t *slot)
{
    piece_search *search = &coupling->destruction.search;
    const ground_window window = {coupling->terrain, pixels};
    if (!find_pieces_in(search, &window))
        return FAIL_MEMORY();
    if (search->pieces.count == 0)
        return FAIL(SILT_ERROR_ARGUMENT, "the shape is empty: the rectangle has no solid pixels");
    const piece *largest = search->pieces.at;
    for (uint32_t i = 1; i < search->pieces.count; i++)
        if (search->pieces.at[i].pixel_count > largest->pixel_count)
            largest = &search->pieces.at[i];

    const departure how = {.attached = true, .rejoin = rejoin};
    const uint32_t logged = coupling->terrain->cuts.tiles.count;
    const silt_status status = make_body(coupling, largest, how, slot);
    if (status == SILT_OK) {
        (void)lift_pieces(coupling, how, largest); // An event tells of any that stays.
        return SILT_OK;
    }
    sl_batch_publish(coupling_batch(coupling));
    sl_cuts_truncate(coupling->terrain, logged);
    return status == SILT_ERROR_LIMIT ? FAIL(status, "a world holds at most %d bodies", SILT_MAX_BODIES)
                                      : FAIL_MEMORY();
}
