// Sideways moves: a kernel. Powders slide, liquids spread and gases wander.
//
// A move only passes through pixels that yield to it, along a row and then down, so nothing slips between two
// pixels of a wall that touch at a corner.
#include "sand/automaton.h"

enum {
    LONGEST_SLIDE = 4, // treads a step; with fewer, a heap takes a minute to settle
    LOWEST_CLIFF = 4,  // px
    GAS_RISES_IN_8 = 6,
    LONGEST_GAS_STRIDE = 3 // px sideways
};

// The pixel that is trying to move.
typedef struct mover {
    const behaviors *behaviors;
    sand_tile *tile;
    float density;
    bool liquid;
} mover;

LANE_FUNCTION bool yields(const mover *mover, int32_t x, int32_t y)
{
    const spot at = spot_near(mover->tile, x, y);
    if (row_open(at.tile, at.y) >> at.x & 1)
        return !(mover->liquid && at.tile->wet[at.y] >> at.x & 1);
    const uint64_t liquid =
        at.tile->rows[at.y].planes[PLANE_LIQUID] & ~at.tile->cover[at.y] & ~at.tile->moved[at.y];
    return liquid >> at.x & 1 && mover->behaviors->of[spot_material(at)].density < mover->density;
}

// What lies to one side of a pixel.
typedef struct outlook {
    int32_t run; // how far it can go along its row
    bool drop;   // at the end of the run it can go down
} outlook;

LANE_FUNCTION outlook look_aside(const mover *mover, int32_t x, int32_t y, int32_t side, int32_t reach)
{
    int32_t run = 0;
    while (run < reach && yields(mover, x + (run + 1) * side, y))
        if (yields(mover, x + ++run * side, y + 1))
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
    return way.drop && (reach > 0 || yields(mover, x + side, y + 2)) ? way.run : 0;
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
    for (int slid = 1; slid < LONGEST_SLIDE; slid++) {
        if (spot_in(spot_near(from.tile, x, y), PLANE_LIQUID) || yields(&mover, x, y + 1))
            break;
        const int32_t run = find_tread(&mover, behavior->tread, x, y, side);
        if (!run)
            break;
        x += run * side, y++;
    }
    const spot to = spot_near(from.tile, x, y);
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

LANE_FUNCTION bool is_air(const sand_tile *tile, int32_t x, int32_t y)
{
    const spot at = spot_near(tile, x, y);
    return row_air(at.tile, at.y) >> at.x & 1;
}

static void wander(const automaton *automaton, spot from)
{
    const uint64_t random = spot_random(automaton, from, FOR_FLOWING);
    const bool rises = (random & 7) < GAS_RISES_IN_8 && is_air(from.tile, from.x, from.y - 1);
    const int32_t y = from.y - rises, side = random & 8 ? 1 : -1;
    int32_t x = from.x;
    // It billows a little as it rises, and spreads faster under a ceiling.
    for (uint64_t stride = rises ? random >> 4 & 1 : 1 + (random >> 8) % LONGEST_GAS_STRIDE;
         stride > 0 && is_air(from.tile, x + side, y); stride--)
        x += side;
    if (rises || x != from.x)
        swap_spots(from, spot_near(from.tile, x, y));
}

static void waft_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    uint64_t candidates = tile->rows[y].planes[PLANE_GAS] & ~tile->moved[y];
    if (!candidates)
        return;
    const spot above = spot_near(tile, 0, y - 1);
    candidates &= row_air(above.tile, above.y) |
                  beside(row_air(tile->near[1][0], y), row_air(tile, y), row_air(tile->near[1][2], y));
    tile->restless |= candidates != 0;
    while (candidates)
        wander(automaton, (spot){tile, take_next(&candidates, from_right), y});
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
