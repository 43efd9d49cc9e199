// Sideways moves: a kernel. Powders slide, liquids spread and gases wander.
//
// A move only passes through pixels that yield to it, along a row and then down, so nothing slips between two
// pixels of a wall that touch at a corner.
#include "sand/automaton.h"

#include <stdlib.h>

enum {
    // A real avalanche is many grains thick. Here only the top ones move, so on a heap they go that much
    // further, or a pour would stand in a spire.
    LONGEST_SLIDE = 48,    // rows a step
    BARE_ROW_COST = 8,     // a row of solid ground counts as this many
    WIDEST_SLIDE = 56,     // px: with one more tread it stays within the next tile
    LOWEST_CLIFF = 4,      // px
    LONGEST_GAS_STRIDE = 3 // px sideways
};

// The pixel that is trying to move.
typedef struct mover {
    const behaviors *behaviors;
    sand_tile *tile;
    float density;
    bool liquid;
} mover;

LANE_FUNCTION bool yields(const mover *mover, spot at)
{
    if (row_open(at.tile, at.y) >> at.x & 1)
        return !(mover->liquid && at.tile->wet[at.y] >> at.x & 1);
    const uint64_t liquid =
        at.tile->rows[at.y].planes[PLANE_LIQUID] & ~at.tile->cover[at.y] & ~at.tile->moved[at.y];
    return liquid >> at.x & 1 && mover->behaviors->of[spot_material(at)].density < mover->density;
}

// A grain also passes those that are on the move, or one of them would hold up a whole slope.
LANE_FUNCTION bool passable(const mover *mover, int32_t x, int32_t y)
{
    const spot at = spot_near(mover->tile, x, y);
    const uint64_t *planes = at.tile->rows[at.y].planes;
    const uint64_t flying = planes[PLANE_FALLING] & ~planes[PLANE_LIQUID] & ~at.tile->cover[at.y];
    return (!mover->liquid && (flying | row_open(at.tile, at.y)) >> at.x & 1) || yields(mover, at);
}

// What lies to one side of a pixel.
typedef struct outlook {
    int32_t run; // how far it can go along its row
    bool drop;   // at the end of the run it can go down
} outlook;

LANE_FUNCTION outlook look_aside(const mover *mover, int32_t x, int32_t y, int32_t side, int32_t reach)
{
    int32_t run = 0;
    while (run < reach && passable(mover, x + (run + 1) * side, y))
        if (passable(mover, x + ++run * side, y + 1))
            return (outlook){run, true};
    return (outlook){run, false};
}

// How far a grain slides to get down from row `y`, or 0. Each row has a whole tread, such that the mean is
// that of the heap's angle. Where the tread is 0, the drop must be two deep.
static int32_t find_tread(const mover *mover, int32_t tread, int32_t x, int32_t y, int32_t side)
{
    const int64_t row = (int64_t)mover->tile->tile->at.y * TILE + y + TILE;
    const int32_t reach = (int32_t)((row + 1) * tread / TREAD_ONE - row * tread / TREAD_ONE);
    const outlook way = look_aside(mover, x, y, side, max_i(reach, 1));
    return way.drop && (reach > 0 || passable(mover, x + side, y + 2)) ? way.run : 0;
}

// True of a powder at rest.
LANE_FUNCTION bool is_bed(spot at)
{
    const sand_row *row = &at.tile->rows[at.y];
    return (row_fallers(row) & ~row->planes[PLANE_LIQUID] & ~row->planes[PLANE_FALLING]) >> at.x & 1;
}

static void slide(const automaton *automaton, spot from)
{
    const behavior *behavior = &automaton->behaviors.of[spot_material(from)];
    const mover mover = {&automaton->behaviors, from.tile, behavior->density, false};
    const int32_t left = find_tread(&mover, behavior->tread, from.x, from.y, -1);
    const int32_t right = find_tread(&mover, behavior->tread, from.x, from.y, 1);
    if (!left && !right)
        return;
    const int32_t side = !left || (right && spot_random(automaton, from, FOR_FLOWING) & 1) ? 1 : -1;
    int32_t x = from.x + (side > 0 ? right : -left), y = from.y + 1;
    spot to = {0};
    for (int32_t slid = 1;; y++) {
        const spot here = spot_near(from.tile, x, y);
        if (yields(&mover, here))
            to = here;
        if (slid >= LONGEST_SLIDE || abs(x - from.x) > WIDEST_SLIDE || spot_in(here, PLANE_LIQUID))
            break;
        // It tumbles down the steep side of a heap, but from anything else it falls freely.
        const bool drops = passable(&mover, x, y + 1);
        const int32_t run = drops ? 0 : find_tread(&mover, behavior->tread, x, y, side);
        if (drops ? !is_bed(spot_near(from.tile, x - side, y + 1)) : run == 0)
            break;
        slid += drops || spot_in(spot_near(from.tile, x, y + 1), PLANE_LOOSE) ? 1 : BARE_ROW_COST;
        x += run * side;
    }
    if (!to.tile)
        return;
    swap_spots(from, to);
    start_falling(to);
}

// A liquid goes to a drop that it can see. Failing that it moves aside only if more of it presses from above.
// Either way something ends up lower, so it comes to rest.
static void spread(const automaton *automaton, spot from)
{
    const uint32_t material = spot_material(from);
    const behavior *behavior = &automaton->behaviors.of[material];
    const mover mover = {&automaton->behaviors, from.tile, behavior->density, true};
    const uint64_t random = spot_random(automaton, from, FOR_FLOWING);
    int32_t side = random & 1 ? 1 : -1;
    outlook way = look_aside(&mover, from.x, from.y, side, behavior->spread);
    if (!way.drop) {
        const outlook other = look_aside(&mover, from.x, from.y, -side, behavior->spread);
        if (other.drop || way.run == 0)
            way = other, side = -side;
    }
    if (way.run == 0 || (!way.drop && spot_material(spot_near(from.tile, from.x, from.y - 1)) != material))
        return;
    from.tile->restless = true;
    if (!happens(behavior->flow, random))
        return;
    const int32_t run = way.drop ? way.run : 1 + (int32_t)((random >> 8 & 0xff) * (uint64_t)way.run >> 8);
    const spot to = spot_near(from.tile, from.x + run * side, from.y + way.drop);
    swap_spots(from, to);
    if (way.drop)
        start_falling(to);
}

// Open, or about to be.
LANE_FUNCTION uint64_t row_unsettled(const sand_tile *tile, int32_t y)
{
    return row_open(tile, y) | (tile->rows[y].planes[PLANE_FALLING] & ~tile->cover[y]);
}

LANE_FUNCTION bool is_unsettled(const sand_tile *tile, int32_t x, int32_t y)
{
    const spot at = spot_near(tile, x, y);
    return row_unsettled(at.tile, at.y) >> at.x & 1;
}

// In the face of a cliff, the weight from above squeezes a pixel out, through any curtain that is already
// falling there. Sliding alone would shed one thin sheet at a time, and a tower would stand for seconds.
static bool burst(const automaton *automaton, spot from)
{
    const spot above = spot_near(from.tile, from.x, from.y - 1);
    if (!(row_fallers(&above.tile->rows[above.y]) >> above.x & 1))
        return false;
    const uint64_t random = spot_random(automaton, from, FOR_BURSTING);
    int32_t side = random & 1 ? 1 : -1;
    if (!is_unsettled(from.tile, from.x + side, from.y))
        side = -side;
    for (int32_t depth = 0; depth < LOWEST_CLIFF; depth++)
        if (!is_unsettled(from.tile, from.x + side, from.y + depth))
            return false;
    const behavior *behavior = &automaton->behaviors.of[spot_material(from)];
    if (!happens(behavior->burst, random) || spot_material(above) != spot_material(from))
        return false;

    const int32_t reach = 1 + (int32_t)((random >> 8 & 0xff) * 2 * behavior->spread >> 8);
    int32_t best = 0;
    for (int32_t run = 1; run <= reach && is_unsettled(from.tile, from.x + run * side, from.y); run++) {
        const spot at = spot_near(from.tile, from.x + run * side, from.y);
        if (spot_in(from, PLANE_LIQUID) && at.tile->wet[at.y] >> at.x & 1)
            break;
        best = row_open(at.tile, at.y) >> at.x & 1 ? run : best;
    }
    if (best == 0)
        return false;
    const spot to = spot_near(from.tile, from.x + best * side, from.y);
    swap_spots(from, to);
    start_falling(to);
    return true;
}

// The pixels of a row that have one of the given ones beside them. The rows of the tiles to each side go too.
LANE_FUNCTION uint64_t beside(uint64_t left, uint64_t middle, uint64_t right)
{
    return middle << 1 | left >> (TILE - 1) | middle >> 1 | right << (TILE - 1);
}

static uint64_t beside_other_material(const sand_tile *tile, int32_t y)
{
    uint64_t previous = material_word(tile->near[1][0]->cells, TILE - SUBCELL, y), from_left = 0;
    for (int32_t x = 0; x < TILE; x += SUBCELL) {
        const uint64_t word = material_word(tile->cells, x, y), odd = word ^ (word << 8 | previous >> 56);
        from_left |= odd ? (uint64_t)nonzero_bytes(odd) << x : 0;
        previous = word;
    }
    const bool last_differs = previous >> 56 != material_in(tile->near[1][2]->cells, 0, y);
    return from_left | from_left >> 1 | (uint64_t)last_differs << (TILE - 1);
}

static void flow_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    const sand_tile *left = tile->near[1][0], *right = tile->near[1][2];
    const sand_row *row = &tile->rows[y];
    const uint64_t resting = row_fallers(row) & ~row->planes[PLANE_FALLING] & ~tile->moved[y];
    if (!resting)
        return;
    uint64_t candidates =
        resting & beside(row_unsettled(left, y), row_unsettled(tile, y), row_unsettled(right, y));
    const uint64_t wet = resting & beside(left->rows[y].planes[PLANE_LIQUID], row->planes[PLANE_LIQUID],
                                          right->rows[y].planes[PLANE_LIQUID]);
    if (wet & ~candidates)
        candidates |= wet & beside_other_material(tile, y);
    while ((candidates &= ~tile->moved[y])) {
        const spot from = {tile, take_next(&candidates, from_right), y};
        if (burst(automaton, from))
            continue;
        if (spot_in(from, PLANE_LIQUID))
            spread(automaton, from);
        else
            slide(automaton, from);
    }
}

LANE_FUNCTION uint64_t row_air(const sand_tile *tile, int32_t y)
{
    return ~tile->rows[y].planes[PLANE_FILLED] & ~tile->cover[y];
}

// The pixels of a row that have air `dx` px along from them in row `y`.
LANE_FUNCTION uint64_t air_along(const sand_tile *tile, int32_t y, int32_t dx)
{
    const spot near = spot_near(tile, 0, y), far = spot_near(tile, dx < 0 ? -1 : TILE, y);
    const uint64_t own = row_air(near.tile, near.y), next = row_air(far.tile, far.y);
    return dx < 0 ? own << -dx | next >> (TILE + dx) : own >> dx | next << (TILE - dx);
}

// Moves pixels of one row into air, all by the same way and into the same tile. `to` is where the first goes.
LANE_FUNCTION void carry(sand_tile *tile, int32_t y, uint64_t pixels, spot to)
{
    const int32_t first = lowest_bit(pixels);
    EACH_BIT (x, pixels) {
        store_pixel(to.tile->cells, to.x + x - first, to.y, pixel_in(tile->cells, x, y));
        store_pixel(tile->cells, x, y, (pixel){0, SILT_AIR});
    }
    sand_row carried = tile->rows[y];
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        tile->rows[y].planes[plane] &= ~pixels;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        to.tile->rows[to.y].planes[plane] |= (carried.planes[plane] & pixels) >> first << to.x;
    mark_moved(tile, y, pixels);
    mark_moved(to.tile, to.y, pixels >> first << to.x);
}

// Moves pixels of row `y` by `dx` into row `to_y`, and gives them back.
LANE_FUNCTION uint64_t blow(sand_tile *tile, int32_t y, uint64_t pixels, int32_t dx, int32_t to_y)
{
    const uint64_t staying = pixels & (dx < 0 ? UINT64_MAX << -dx : UINT64_MAX >> dx),
                   leaving = pixels ^ staying;
    if (staying)
        carry(tile, y, staying, spot_near(tile, lowest_bit(staying) + dx, to_y));
    if (leaving)
        carry(tile, y, leaving, spot_near(tile, lowest_bit(leaving) + dx, to_y));
    return pixels;
}

// Three gas pixels in four rise, and billow a little as they do. The rest, and all under a ceiling, go aside.
static void waft_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    uint64_t gas = tile->rows[y].planes[PLANE_GAS] & ~tile->moved[y];
    if (!gas)
        return;
    const spot above = spot_near(tile, 0, y - 1);
    gas &= row_air(above.tile, above.y) | air_along(tile, y, -1) | air_along(tile, y, 1);
    if (!gas)
        return;
    tile->restless = true;

    const uint64_t rightward = spot_random(automaton, (spot){tile, 0, y}, FOR_WAFTING);
    const uint64_t billows = hash_mix(rightward), lingers = hash_mix(rightward + 1) & hash_mix(rightward + 2);
    const int32_t stride = 1 + (int32_t)(hash_mix(rightward + 3) % LONGEST_GAS_STRIDE);
    const uint64_t rising = gas & ~lingers & row_air(above.tile, above.y);
    uint64_t straight = rising;
    for (int32_t turn = 0, side = from_right ? 1 : -1; turn < 2; turn++, side = -side) {
        const uint64_t heading = gas & (side > 0 ? rightward : ~rightward);
        straight ^= blow(tile, y, heading & rising & billows & air_along(tile, y - 1, side), side, y - 1);
    }
    blow(tile, y, straight & row_air(above.tile, above.y), 0, y - 1);
    for (int32_t turn = 0, side = from_right ? 1 : -1; turn < 2; turn++, side = -side) {
        const uint64_t near = gas & ~rising & (side > 0 ? rightward : ~rightward) & air_along(tile, y, side);
        uint64_t far = near;
        for (int32_t run = 2; run <= stride && far; run++)
            far &= air_along(tile, y, run * side);
        blow(tile, y, far, stride * side, y);
        blow(tile, y, near & ~far & air_along(tile, y, side), side, y);
    }
}

static void flow_tile(const automaton *automaton, sand_tile *tile)
{
    const uint64_t directions = spot_random(automaton, (spot){tile, 0, 0}, FOR_SCANNING);
    for (int32_t y = TILE - 1; y >= 0; y--)
        flow_row(automaton, tile, y, directions >> y & 1);
    for (int32_t y = 0; y < TILE; y++)
        waft_row(automaton, tile, y, directions >> y & 1);
}

void KERNEL(sl_flow_pair)(void *context, uint32_t block)
{
    visit_pair(context, block, flow_tile);
}
