// The kernel for falling and sinking. Each job is a stack of awake tiles, taken from the bottom row up.
//
// A falling pixel's state is its speed, in half pixels a step. Every pixel gains speed on the same steps and
// takes its odd half pixels on the same steps, so pixels that start together stay together.
#include "sand/fall.h"

#include "sand/pixels.h"

enum {
    MAX_FALL = (MAX_STATE + 1) / 2 // px a step
};

// A row of the current tile, or of the one under it.
typedef struct line {
    sand_tile *tile;
    int32_t y;
    uint32_t *colors; // of its first pixel
    uint8_t *materials;
} line;

static line line_at(const sand_tile *tile, int32_t y)
{
    const pixel_ref first = ref_at(tile, 0, y);
    subcell *cell = subcell_at(first.tile->cells, 0, first.y);
    return (line){first.tile, first.y, &cell->packed_color[subcell_offset(0, y)],
                  &cell->material[subcell_offset(0, y)]};
}

LANE_FUNCTION uint32_t *color_on(const line *line, int32_t x)
{
    return (uint32_t *)((char *)line->colors + (size_t)(x >> 3) * sizeof(subcell)) + (x & 7);
}

LANE_FUNCTION uint8_t *material_on(const line *line, int32_t x)
{
    return line->materials + (size_t)(x >> 3) * sizeof(subcell) + (x & 7);
}

// Returns the columns in which the pixels of one line may enter another.
LANE_FUNCTION uint64_t open_to(const line *from, const line *to)
{
    const uint64_t liquid = from->tile->rows[from->y].planes[PLANE_LIQUID];
    return row_open(to->tile, to->y) & ~(to->tile->barriers.wet[to->y] & liquid) &
           ~(to->tile->barriers.skin[to->y] & ~liquid);
}

LANE_FUNCTION void exchange_pixels(const line *from, const line *to, int32_t x, uint32_t packed_color)
{
    *color_on(from, x) = *color_on(to, x);
    *color_on(to, x) = packed_color;
    SWAP(*material_on(from, x), *material_on(to, x));
}

LANE_FUNCTION void exchange_planes(const line *from, const line *to, uint64_t pixels)
{
    uint64_t *restrict upper = from->tile->rows[from->y].planes, *restrict lower =
                                                                     to->tile->rows[to->y].planes;
    upper[PLANE_FALLING] |= pixels;
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        const uint64_t differs = (upper[plane] ^ lower[plane]) & pixels;
        upper[plane] ^= differs;
        lower[plane] ^= differs;
    }
    mark_moved(from->tile, from->y, pixels);
    mark_moved(to->tile, to->y, pixels);
}

// Exchanges some of the eight pixels from `x` on with those of a lower line. `colors` are their new packed
// colours.
LANE_FUNCTION void exchange_eight(const line *from, const line *to, int32_t x, uint32_t lanes, i32x8 colors)
{
    const i32x8 mask = lane_mask(lanes), upper = load8_i(color_on(from, x)), lower = load8_i(color_on(to, x));
    store8_i(color_on(from, x), choose_i(mask, lower, upper));
    store8_i(color_on(to, x), choose_i(mask, colors, lower));

    uint64_t above, below;
    memcpy(&above, material_on(from, x), sizeof above);
    memcpy(&below, material_on(to, x), sizeof below);
    const uint64_t differs = (above ^ below) & byte_mask(lanes);
    above ^= differs;
    below ^= differs;
    memcpy(material_on(from, x), &above, sizeof above);
    memcpy(material_on(to, x), &below, sizeof below);
}

// `lines[0]` is the row that falls, and `lines[d]` is d rows under it. The pixels go eight at a time, in
// groups that fall equally far: usually one. Those whose way is not clear try a pixel less, and slow down to
// match.
static void fall(const automaton *automaton, const line *lines, uint64_t movers)
{
    uint64_t clear[MAX_FALL + 1] = {movers}, groups[MAX_FALL + 1] = {0};
    for (int32_t depth = 1; depth <= MAX_FALL; depth++)
        clear[depth] = clear[depth - 1] & open_to(&lines[0], &lines[depth]);

    const int32_t gain = (int32_t)automaton->speed_gain, odd_half = (int32_t)(automaton->tick & 1);
    const line from = lines[0];
    uint32_t depths_used = 0;
    for (int32_t x = 0; x < TILE; x += LANES) {
        uint32_t waiting = movers >> x & 0xff;
        if (!waiting)
            continue;
        const i32x8 colors = load8_i(color_on(&from, x)), states = colors >> PACKED_STATE_SHIFT & MAX_STATE;
        // A true comparison is -1 in its lane, so subtracting one raises 0 to 1, and adding one counts down.
        i32x8 speeds = states - is_zero_i(states) + gain;
        speeds = choose_i(less_i(speeds, splat_i(MAX_STATE)), speeds, splat_i(MAX_STATE));
        i32x8 depths = (speeds + odd_half) >> 1;
        depths -= is_zero_i(depths);
        for (;;) {
            const int32_t depth = depths[lowest_bit(waiting)];
            const i32x8 alike = is_zero_i(depths - depth);
            const uint32_t going = waiting & lane_bits(alike) & (uint32_t)(clear[depth] >> x);
            exchange_eight(&from, &lines[depth], x, going,
                           (colors & PACKED_STATELESS) | (i32x8)((u32x8)speeds << PACKED_STATE_SHIFT));
            groups[depth] |= (uint64_t)going << x;
            depths_used |= 1U << depth;
            waiting &= ~going;
            if (!waiting)
                break;
            depths += alike;
            speeds = choose_i(alike, depths + depths, speeds);
        }
    }
    EACH_BIT (depth, depths_used)
        exchange_planes(&from, &lines[depth], groups[depth]);
}

static uint64_t materials_differ(const line *a, const line *b)
{
    uint64_t differs = 0;
    for (int32_t x = 0; x < TILE; x += SUBCELL) {
        const uint64_t different =
            material_word(a->tile->cells, x, a->y) ^ material_word(b->tile->cells, x, b->y);
        differs |= different ? (uint64_t)nonzero_bytes(different) << x : 0;
    }
    return differs;
}

// The denser of two pixels sinks if either is a liquid. Returns those that are sinking, whether they moved or
// not.
static uint64_t sink(const automaton *automaton, const line *lines, uint64_t blocked)
{
    const line *upper = &lines[0], *lower = &lines[1];
    const sand_row *above = &upper->tile->rows[upper->y], *below = &lower->tile->rows[lower->y];
    uint64_t candidates = blocked & row_fallers(below) &
                          (above->planes[PLANE_LIQUID] | below->planes[PLANE_LIQUID]) &
                          ~lower->tile->barriers.cover[lower->y] &
                          (above->planes[PLANE_LIQUID] | ~lower->tile->barriers.skin[lower->y]);
    if (!candidates)
        return 0;
    candidates &= materials_differ(upper, lower);

    uint64_t sinking = 0, swapped = 0;
    EACH_BIT (x, candidates) {
        const behavior *top = &automaton->behaviors.of[*material_on(upper, x)];
        const behavior *bottom = &automaton->behaviors.of[*material_on(lower, x)];
        if (top->density <= bottom->density)
            continue;
        sinking |= bit(x);
        // A pixel is lifted once a step, or it would rise through a whole column at once.
        if (lower->tile->moved[lower->y] >> x & 1 ||
            !happens(min_u(top->sink, bottom->sink),
                     ref_random(automaton, (pixel_ref){upper->tile, x, upper->y}, FOR_SINKING)))
            continue;
        exchange_pixels(upper, lower, x, packed_with_state(*color_on(upper, x), 1));
        swapped |= bit(x);
    }
    if (swapped)
        exchange_planes(upper, lower, swapped);
    upper->tile->stays_awake |= sinking != 0;
    return sinking;
}

// Returns the pixels of a row that cannot support anything.
LANE_FUNCTION uint64_t row_unsupportive(const sand_row *row)
{
    return ~row->planes[PLANE_FILLED] | row->planes[PLANE_GAS] | row->planes[PLANE_FALLING];
}

// Prefetches one 64th of the next tile up with each row. A large fall does not fit in the cache, and the
// processor cannot predict accesses that lie so far apart.
LANE_FUNCTION void prefetch_part(const sand_tile *next, int32_t y)
{
    __builtin_prefetch(&next->rows[y], 1);
    for (size_t offset = 0; offset < sizeof(subcell); offset += CACHE_LINE)
        __builtin_prefetch((const char *)&next->cells[y] + offset, 1);
}

static void fall_tile(const automaton *automaton, sand_tile *tile)
{
    line lines[TILE + MAX_FALL];
    for (int32_t y = 0; y < TILE + MAX_FALL; y++)
        lines[y] = line_at(tile, y);
    for (int32_t y = TILE - 1; y >= 0; y--) {
        sand_row *row = &tile->rows[y];
        const uint64_t fallers = row_fallers(row) & ~tile->moved[y];
        if (!fallers)
            continue;
        if (row->planes[PLANE_FALLING])
            prefetch_part(tile->neighbors[0][1], y);
        const uint64_t open = automaton->falls ? open_to(&lines[y], &lines[y + 1]) : 0;
        // Light powder drifts down in the pass for sideways moves.
        const uint64_t light = light_powder_among(automaton, tile, y, fallers & open);
        EACH_BIT (x, light)
            start_falling((pixel_ref){tile, x, y});
        tile->written[y] |= light;
        if (fallers & open & ~light)
            fall(automaton, &lines[y], fallers & open & ~light);
        uint64_t landed = fallers & ~open;
        if (landed && automaton->falls)
            landed &= ~sink(automaton, &lines[y], landed);
        // A pixel that a body has overtaken has not landed: as ground, it would stop the body in mid-air.
        const uint64_t overtaken =
            tile->barriers.cover[y] & row_unsupportive(&lines[y + 1].tile->rows[lines[y + 1].y]);
        landed &= row->planes[PLANE_FALLING] & ~overtaken;
        EACH_BIT (x, landed)
            *color_on(&lines[y], x) &= PACKED_STATELESS;
        row->planes[PLANE_FALLING] &= ~landed;
        tile->written[y] |= landed;
    }
}

void KERNEL(sl_fall_stack)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    for (sand_tile *tile = automaton->stacks.at[block]; tile->awake; tile = tile->neighbors[0][1])
        fall_tile(automaton, tile);
}
