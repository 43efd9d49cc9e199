// Each axis is blown by itself. A job takes one straight run of awake tiles from its downwind end, so a cloud
// moves as a whole across the borders of tiles. It writes only to its own tiles and to the one that they lead
// into, which no other run does.
#include "sand/wind.h"

#include "sand/pixels.h"

typedef struct gust {
    const automaton *automaton;
    cell heading;   // one px along the axis
    float distance; // px in this tick
} gust;

// Gas that a reaction holds stays where it is.
static uint64_t loose_in_air(const automaton *automaton, const sand_tile *tile, int32_t y)
{
    const uint64_t *planes = tile->rows[y].planes;
    return (planes[PLANE_GAS] & (~tile->moved[y] | tile->written[y])) |
           light_powder_among(automaton, tile, y, planes[PLANE_FALLING]);
}

// The pixel keeps its turn to move by itself.
static void blow_pixel(pixel_ref from, cell heading)
{
    const pixel_ref to = ref_at(from.tile, from.x + heading.x, from.y + heading.y);
    const bool is_gas = ref_in_plane(from, PLANE_GAS);
    if (!((row_air(to.tile, to.y) & (is_gas ? UINT64_MAX : ~to.tile->barriers.skin[to.y])) >> to.x & 1))
        return;
    swap_pixels(from, to);
    from.tile->moved[from.y] &= ~bit(from.x);
    to.tile->moved[to.y] &= ~bit(to.x);
}

// Moves the bits of a row by one pixel, to the right if `side` is positive.
static uint64_t shifted(uint64_t pixels, int32_t side)
{
    return side > 0 ? pixels << 1 : pixels >> 1;
}

// Does what blow_pixel would for some pixels of a row, from its downwind end. None of them may leave the
// tile.
static void blow_along_row(sand_tile *tile, int32_t y, uint64_t pixels, int32_t side)
{
    sand_row *row = &tile->rows[y];
    const uint64_t unhindered = pixels & shifted(~tile->barriers.cover[y], -side) &
                                (row->planes[PLANE_GAS] | shifted(~tile->barriers.skin[y], -side));
    uint64_t movers = 0;
    for (uint64_t room = ~row->planes[PLANE_FILLED]; (room = unhindered & shifted(room, -side));)
        movers |= room;
    if (!movers)
        return;
    const pixel_row line = pixel_row_of(tile, y);
    for (uint64_t rest = movers; rest;) {
        const int32_t x = take_next(&rest, side > 0);
        SWAP(*color_on(line, x), *color_on(line, x + side));
        SWAP(*material_on(line, x), *material_on(line, x + side));
    }
    // Air is in no plane.
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        row->planes[plane] = (row->planes[plane] & ~movers) | shifted(row->planes[plane] & movers, side);
    mark_written(tile, y, movers | shifted(movers, side));
    tile->moved[y] &= ~(movers | shifted(movers, side));
}

// Returns the pixels of a row that are blown a `pass`th time. The fraction of a pixel goes by chance: for a
// whole row if the wind blows along it, and otherwise for a whole column.
static uint64_t blown_in_pass(const gust *gust, const sand_tile *tile, int32_t y, int32_t pass,
                              uint64_t pixels)
{
    const float rest = gust->distance - (float)pass;
    if (rest >= 1 || !pixels)
        return pixels;
    const uint64_t key = hash_join(gust->automaton->rules.key, FOR_WIND);
    const cell corner = {tile->tile->at.x * TILE, tile->tile->at.y * TILE};
    if (gust->heading.x)
        return happens(chance_of(rest), random_at(key, -1, corner.y + y)) ? pixels : 0;
    uint64_t blown = 0;
    EACH_BIT (x, pixels)
        blown |= (uint64_t)happens(chance_of(rest), random_at(key, corner.x + x, -1)) << x;
    return blown;
}

static void blow_tile(const gust *gust, sand_tile *tile, int32_t pass)
{
    for (uint64_t rows = tile->gas_rows | tile->reactive_rows | written_rows(tile); rows;) {
        const int32_t y = take_next(&rows, gust->heading.y > 0);
        const uint64_t loose = loose_in_air(gust->automaton, tile, y);
        const uint64_t blown = blown_in_pass(gust, tile, y, pass, loose);
        const uint64_t within = shifted(UINT64_MAX, -gust->heading.x);
        const uint64_t together = gust->heading.x ? blown & within : 0;
        EACH_BIT (x, blown & ~together)
            blow_pixel((pixel_ref){tile, x, y}, gust->heading);
        if (together)
            blow_along_row(tile, y, together, gust->heading.x);
    }
}

static void blow_run(void *context, uint32_t block)
{
    const gust *gust = context;
    const cell heading = gust->heading;
    sand_tile *first = gust->automaton->awake.at[block];
    if (first->neighbors[1 + heading.y][1 + heading.x]->awake)
        return;
    for (int32_t pass = 0; (float)pass < gust->distance; pass++)
        for (sand_tile *tile = first; tile->awake; tile = tile->neighbors[1 - heading.y][1 - heading.x])
            blow_tile(gust, tile, pass);
}

static void blow_along(const automaton *automaton, cell axis, float speed)
{
    const int32_t sign = speed > 0 ? 1 : -1;
    gust gust = {automaton, {axis.x * sign, axis.y * sign}, fabsf(speed) * automaton->tick_seconds};
    if (speed != 0)
        sl_jobs_run(automaton->sand->terrain->jobs, "sand.wind", blow_run, &gust, automaton->awake.count);
}

void sl_blow_pixels(automaton *automaton)
{
    blow_along(automaton, (cell){1, 0}, automaton->rules.wind.x);
    blow_along(automaton, (cell){0, 1}, automaton->rules.wind.y);
}
