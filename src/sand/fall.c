// The kernel for falling and sinking. Each job is a stack of awake tiles, taken from the bottom row up.
//
// A falling pixel's state is its speed, in half pixels a step. Every pixel gains speed on the same steps and
// takes its odd half pixels on the same steps, so pixels that start together stay together.
#include "sand/fall.h"

#include "sand/pixels.h"

// Byte i of an entry is all ones where bit i of its index is set.
#define MASKS_2(high) (high), (high) | 0xffU
#define MASKS_4(high) MASKS_2(high), MASKS_2((high) | UINT64_C(0xff) << 8)
#define MASKS_8(high) MASKS_4(high), MASKS_4((high) | UINT64_C(0xff) << 16)
#define MASKS_16(high) MASKS_8(high), MASKS_8((high) | UINT64_C(0xff) << 24)
#define MASKS_32(high) MASKS_16(high), MASKS_16((high) | UINT64_C(0xff) << 32)
#define MASKS_64(high) MASKS_32(high), MASKS_32((high) | UINT64_C(0xff) << 40)
#define MASKS_128(high) MASKS_64(high), MASKS_64((high) | UINT64_C(0xff) << 48)
static const uint64_t BYTE_MASKS[256] = {MASKS_128(UINT64_C(0)), MASKS_128(UINT64_C(0xff) << 56)};

// A row of the current tile, or of the one under it.
typedef struct line {
    sand_tile *tile;
    int32_t y;
} line;

LANE_FUNCTION line line_under(line from, int32_t depth)
{
    return (line){from.tile->neighbors[1 + ((from.y + depth) >> TILE_SHIFT)][1],
                  (from.y + depth) & (TILE - 1)};
}

LANE_FUNCTION pixel_row line_pixels(line line)
{
    return pixel_row_of(line.tile, line.y);
}

// Returns the columns in which a line may be entered, by liquid in the columns of `liquid` and by powder in
// the others.
LANE_FUNCTION uint64_t open_to(uint64_t liquid, line to)
{
    const barriers *barriers = &to.tile->barriers;
    return row_open(to.tile, to.y) & ~(barriers->wet[to.y] & liquid) & ~(barriers->skin[to.y] & ~liquid);
}

LANE_FUNCTION void exchange_planes(line from, line to, uint64_t pixels)
{
    sand_row *upper = &from.tile->rows[from.y], *lower = &to.tile->rows[to.y];
    static const sand_row FALLING = {.planes[PLANE_FALLING] = UINT64_MAX};
    for (int i = 0; i < PLANE_VECTORS; i++) {
        const u64x4 moving = upper->vectors[i] | (FALLING.vectors[i] & pixels);
        const u64x4 differs = (moving ^ lower->vectors[i]) & pixels;
        upper->vectors[i] = moving ^ differs;
        lower->vectors[i] ^= differs;
    }
    mark_moved(from.tile, from.y, pixels);
    mark_moved(to.tile, to.y, pixels);
}

// `mask` has a lane for each of the group's `pixels`, and `state` is in its place in a packed colour.
LANE_FUNCTION void drop_group(pixel_row upper, pixel_row lower, int32_t group, uint64_t pixels, i32x8 mask,
                              i32x8 state)
{
    const i32x8 falling = load8_i(color_group(upper, group)), rising = load8_i(color_group(lower, group));
    store8_i(color_group(upper, group), choose_i(mask, rising, falling));
    store8_i(color_group(lower, group), choose_i(mask, (falling & PACKED_STATELESS) | state, rising));

    uint64_t above, below;
    memcpy(&above, material_group(upper, group), sizeof above);
    memcpy(&below, material_group(lower, group), sizeof below);
    const uint64_t differs = (above ^ below) & BYTE_MASKS[pixels >> group * SUBCELL & 0xff];
    above ^= differs;
    below ^= differs;
    memcpy(material_group(upper, group), &above, sizeof above);
    memcpy(material_group(lower, group), &below, sizeof below);
}

// Exchanges pixels with those of a lower line, eight at a time, and gives them a speed.
static void drop_pixels(line from, line to, uint64_t pixels, uint32_t speed)
{
    const pixel_row upper = line_pixels(from), lower = line_pixels(to);
    // The planes go first, because the next row waits for them.
    exchange_planes(from, to, pixels);
    const i32x8 state = splat_i((int32_t)(speed << PACKED_STATE_SHIFT));
    if (is_dense(pixels)) {
#pragma GCC unroll 8
        for (int32_t group = 0; group < GROUPS; group++)
            drop_group(upper, lower, group, pixels, group_mask(pixels, group), state);
    } else {
        EACH_BIT (group, nonzero_bytes(pixels))
            drop_group(upper, lower, group, pixels, lane_mask(pixels >> group * SUBCELL & 0xff), state);
    }
}

// Moves pixels of one speed, which can all fall at least 1 px. Those whose way is not clear go as far as they
// can, and slow down to match.
LANE_FUNCTION void fall_together(const automaton *automaton, line from, uint64_t pixels, uint32_t state)
{
    const uint32_t speed = min_u(max_u(state, 1) + automaton->speed_gain, MAX_STATE);
    const int32_t distance = (int32_t)(speed + (automaton->tick & 1)) / 2;
    const uint64_t liquid = from.tile->rows[from.y].planes[PLANE_LIQUID];
    int32_t depth = 1;
    // Most ways are clear, and lie within the tile.
    if (from.y + distance < TILE) {
        uint64_t clear = pixels;
        for (int32_t y = from.y + 2; y <= from.y + distance; y++)
            clear &= open_to(liquid, (line){from.tile, y});
        depth = clear == pixels ? max_i(distance, 1) : 1;
    }
    for (; depth < distance; depth++) {
        const uint64_t stopped = pixels & ~open_to(liquid, line_under(from, depth + 1));
        if (!stopped)
            continue;
        drop_pixels(from, line_under(from, depth), stopped, 2 * (uint32_t)depth);
        pixels ^= stopped;
        if (!pixels)
            return;
    }
    drop_pixels(from, line_under(from, depth), pixels, speed);
}

// A row's pixels go in groups of one speed. There is usually one.
LANE_FUNCTION void fall(const automaton *automaton, line from, uint64_t movers)
{
    const pixel_row row = line_pixels(from);
    while (movers) {
        const uint32_t state = packed_state(*color_on(row, lowest_bit(movers)));
        const uint64_t alike =
            pixels_with(row, movers, ~(uint32_t)PACKED_STATELESS, state << PACKED_STATE_SHIFT);
        fall_together(automaton, from, alike, state);
        movers ^= alike;
    }
}

// The denser of two pixels sinks if either is a liquid. Returns those that are sinking, whether they moved or
// not.
LANE_FUNCTION uint64_t sink(const automaton *automaton, line upper, line lower, uint64_t blocked)
{
    const sand_row *above = &upper.tile->rows[upper.y], *below = &lower.tile->rows[lower.y];
    // A liquid sinks through powder too, if it is the denser.
    uint64_t candidates = blocked & row_fallers(below) &
                          (above->planes[PLANE_LIQUID] | below->planes[PLANE_LIQUID]) &
                          ~lower.tile->barriers.cover[lower.y] &
                          (above->planes[PLANE_LIQUID] | ~lower.tile->barriers.skin[lower.y]);
    if (!candidates)
        return 0;
    const pixel_row from = line_pixels(upper), to = line_pixels(lower);
    candidates &= materials_differ(from, to);

    uint64_t sinking = 0, swapped = 0;
    EACH_BIT (x, candidates) {
        const behavior *top = &automaton->behaviors.of[*material_on(from, x)];
        const behavior *bottom = &automaton->behaviors.of[*material_on(to, x)];
        if (top->density <= bottom->density)
            continue;
        sinking |= bit(x);
        const uint64_t random = ref_random(automaton, (pixel_ref){upper.tile, x, upper.y}, FOR_SINKING);
        swapped |= (uint64_t)happens(min_u(top->sink, bottom->sink), random) << x;
    }
    // A pixel is lifted once a step, or it would rise through a whole column at once.
    swapped &= ~lower.tile->moved[lower.y];
    if (swapped)
        drop_pixels(upper, lower, swapped, 1);
    upper.tile->stays_awake |= sinking != 0;
    return sinking;
}

// Returns the pixels of a row that cannot support anything.
LANE_FUNCTION uint64_t row_unsupportive(const sand_row *row)
{
    return ~row->planes[PLANE_FILLED] | row->planes[PLANE_GAS] | row->planes[PLANE_FALLING];
}

// Fetches what a band of eight rows needs besides its pixels and planes.
LANE_FUNCTION void prefetch_marks(const sand_tile *tile, int32_t y)
{
    const pixel_ref first = ref_at(tile, 0, y);
    __builtin_prefetch(&first.tile->barriers.cover[first.y]);
    __builtin_prefetch(&first.tile->barriers.skin[first.y]);
    __builtin_prefetch(&first.tile->barriers.wet[first.y]);
    __builtin_prefetch(&first.tile->moved[first.y], 1);
    __builtin_prefetch(&first.tile->written[first.y], 1);
}

// Sinks or stops the pixels of a line that have something under them.
LANE_FUNCTION void land(const automaton *automaton, line here, line under, uint64_t blocked)
{
    sand_row *row = &here.tile->rows[here.y];
    if (automaton->falls)
        blocked &= ~sink(automaton, here, under, blocked);
    // A pixel that a body has overtaken has not landed: as ground, it would stop the body in mid-air.
    const uint64_t overtaken =
        here.tile->barriers.cover[here.y] & row_unsupportive(&under.tile->rows[under.y]);
    const uint64_t landed = blocked & row->planes[PLANE_FALLING] & ~overtaken;
    if (!landed)
        return;
    EACH_BIT (x, landed)
        *color_on(line_pixels(here), x) &= PACKED_STATELESS;
    row->planes[PLANE_FALLING] &= ~landed;
    mark_written(here.tile, here.y, landed);
}

// Fetches the rows that have fallers, and the first pixels that are falling in each. A tile with only a few
// of them would otherwise wait for memory once for each in turn.
LANE_FUNCTION void prefetch_fallers(const sand_tile *tile)
{
    EACH_BIT (y, tile->faller_rows) {
        const pixel_row row = pixel_row_of(tile, y);
        const int32_t x = lowest_bit(tile->rows[y].planes[PLANE_FALLING] | bit(TILE - 1));
        __builtin_prefetch(color_on(row, x), 1);
        __builtin_prefetch(material_on(row, x), 1);
    }
}

static void fall_tile(const automaton *automaton, sand_tile *tile)
{
    __builtin_prefetch(tile->neighbors[0][1]->neighbors);
    __builtin_prefetch(&tile->neighbors[0][1]->faller_rows);
    if (~tile->faller_rows)
        prefetch_fallers(tile);
    uint64_t resting_rows = 0;
    for (uint64_t rows = tile->faller_rows; rows;) {
        const int32_t y = take_lowest_row(&rows);
        const line here = {tile, y}, under = line_under(here, 1);
        const sand_row *row = &tile->rows[y];
        const uint64_t fallers = row_fallers(row) & ~tile->moved[y];
        const uint64_t free = automaton->falls ? fallers & open_to(row->planes[PLANE_LIQUID], under) : 0;
        // Light powder drifts down in the pass for sideways moves.
        const uint64_t light = light_powder_among(automaton, tile, y, free);
        EACH_BIT (x, light) {
            start_falling((pixel_ref){tile, x, y});
            mark_written(tile, y, bit(x));
        }
        if (is_dense(free))
            prefetch_part(tile, y - PREFETCH_ROWS);
        if (y % SUBCELL == 0)
            prefetch_marks(tile, y - PREFETCH_ROWS);
        fall(automaton, here, free & ~light);
        if (fallers & ~free) {
            land(automaton, here, under, fallers & ~free);
            resting_rows |= bit(y);
        }
    }
    tile->resting_rows = resting_rows;
}

void KERNEL(sl_fall_stack)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    for (sand_tile *tile = automaton->stacks.at[block]; tile->awake; tile = tile->neighbors[0][1])
        fall_tile(automaton, tile);
}
