// The kernel for sideways moves. Powders slide or drift, and liquids spread.
//
// A move only passes through pixels that it can displace, along a row and then down, so nothing slips between
// two pixels of a wall that touch at a corner.
#include "sand/flow.h"

#include "sand/gas.h"
#include "sand/pixels.h"

#include <stdlib.h>

enum {
    MAX_RUNOFF = 48,   // px that liquid which is pressed out goes on for
    BARE_ROW_COST = 8, // a row of solid ground counts as this many, so grains do not race down a bare slope
    MAX_SLIDE_WIDTH = 56, // px: one more run after this still ends within the next tile
    MIN_CLIFF_HEIGHT = 4  // px: a lower face is an ordinary step in a heap
};

// The chance in a tick that a flake of light powder flutters one pixel to the side.
static const float FLUTTER_CHANCE = 0.25F;

// The pixel that is trying to move.
typedef struct mover {
    const behaviors *behaviors;
    sand_tile *tile;
    float density;
    bool liquid;
} mover;

LANE_FUNCTION bool can_displace(const mover *mover, pixel_ref at)
{
    if (!mover->liquid && at.tile->barriers.skin[at.y] >> at.x & 1)
        return false;
    if (row_open(at.tile, at.y) >> at.x & 1)
        return !(mover->liquid && at.tile->barriers.wet[at.y] >> at.x & 1);
    const uint64_t liquid =
        at.tile->rows[at.y].planes[PLANE_LIQUID] & ~at.tile->barriers.cover[at.y] & ~at.tile->moved[at.y];
    return liquid >> at.x & 1 && mover->behaviors->of[ref_material(at)].density < mover->density;
}

// Returns the pixels of a row that a grain can pass, apart from liquid. They include grains that are on the
// move, or one of those would hold up a whole slope.
LANE_FUNCTION uint64_t row_passable(const sand_tile *tile, int32_t y)
{
    const uint64_t *planes = tile->rows[y].planes;
    return ((planes[PLANE_FALLING] & ~planes[PLANE_LIQUID]) | row_open(tile, y)) & ~tile->barriers.skin[y];
}

LANE_FUNCTION bool passable(const mover *mover, int32_t x, int32_t y)
{
    const pixel_ref at = ref_at(mover->tile, x, y);
    if (mover->liquid || ref_in_plane(at, PLANE_LIQUID))
        return can_displace(mover, at);
    return row_passable(at.tile, at.y) >> at.x & 1;
}

// What lies to one side of a pixel.
typedef struct side_path {
    int32_t run; // how far it can go along its row
    bool drop;   // at the end of the run it can go down
} side_path;

LANE_FUNCTION side_path scan_sideways(const mover *mover, int32_t x, int32_t y, int32_t side, int32_t reach)
{
    int32_t run = 0;
    while (run < reach && passable(mover, x + (run + 1) * side, y)) {
        run++;
        if (passable(mover, x + run * side, y + 1))
            return (side_path){run, true};
    }
    return (side_path){run, false};
}

// Returns the distance from column `x` to the nearest set bit on one side, or more than the word has room
// for.
LANE_FUNCTION int32_t distance_to_bit(uint64_t bits, int32_t x, int32_t side)
{
    const int32_t right = lowest_bit(bits >> x >> 1 | bit(TILE - 1)) + 1;
    const int32_t left = TILE - highest_bit(bits << (TILE - 1 - x) << 1 | 1);
    return side > 0 ? right : left;
}

// Returns how far a grain goes along its row to a drop within `reach` px, or 0 if it finds none. Away from
// liquid and from the tile's sides, two words tell that.
LANE_FUNCTION int32_t run_to_drop(const mover *mover, int32_t x, int32_t y, int32_t side, int32_t reach)
{
    const pixel_ref at = ref_at(mover->tile, x, y), under = ref_at(mover->tile, x, y + 1);
    if ((uint32_t)(at.x + side * reach) >= TILE ||
        at.tile->rows[at.y].planes[PLANE_LIQUID] | under.tile->rows[under.y].planes[PLANE_LIQUID]) {
        const side_path path = scan_sideways(mover, x, y, side, reach);
        return path.drop ? path.run : 0;
    }
    const int32_t obstacle = distance_to_bit(~row_passable(at.tile, at.y), at.x, side);
    const int32_t drop = distance_to_bit(row_passable(under.tile, under.y), at.x, side);
    return (int32_t)only_if(drop < min_i(obstacle, reach + 1), (uint32_t)drop);
}

// Returns how far sideways a grain slides to get down from row `y`, or 0 if it cannot. Each row allows a
// whole number of pixels, whose mean over the rows gives the angle of repose. Where a row allows none, the
// drop must be two pixels deep.
LANE_FUNCTION int32_t slide_distance(const mover *mover, uint32_t repose_run, int32_t x, int32_t y,
                                     int32_t side)
{
    const uint32_t row = (uint32_t)(mover->tile->tile->at.y * TILE + y + TILE);
    const int32_t reach = (int32_t)((row * repose_run % REPOSE_ONE + repose_run) / REPOSE_ONE);
    const int32_t run = run_to_drop(mover, x, y, side, max_i(reach, 1));
    return reach > 0 || passable(mover, x + side, y + 2) ? run : 0;
}

// Returns true for a powder at rest.
LANE_FUNCTION bool is_resting_powder(pixel_ref at)
{
    const sand_row *row = &at.tile->rows[at.y];
    return (row_fallers(row) & ~row->planes[PLANE_LIQUID] & ~row->planes[PLANE_FALLING]) >> at.x & 1;
}

static void slide(const automaton *automaton, pixel_ref from)
{
    const behavior *behavior = &automaton->behaviors.of[ref_material(from)];
    const mover mover = {&automaton->behaviors, from.tile, behavior->density, false};
    const int32_t left = slide_distance(&mover, behavior->repose_run, from.x, from.y, -1);
    const int32_t right = slide_distance(&mover, behavior->repose_run, from.x, from.y, 1);
    if (!left && !right)
        return;
    const int32_t side = !left || (right && ref_random(automaton, from, FOR_FLOWING) & 1) ? 1 : -1;
    int32_t x = from.x + (side > 0 ? right : -left), y = from.y + 1;
    pixel_ref to = {0};
    for (int32_t slid = 1;; y++) {
        const pixel_ref here = ref_at(from.tile, x, y);
        if (can_displace(&mover, here))
            to = here;
        if (slid >= MAX_SLIDE_ROWS || abs(x - from.x) > MAX_SLIDE_WIDTH || ref_in_plane(here, PLANE_LIQUID))
            break;
        // It tumbles down the steep side of a heap, but from anything else it falls freely.
        const bool drops = passable(&mover, x, y + 1);
        const int32_t run = drops ? 0 : slide_distance(&mover, behavior->repose_run, x, y, side);
        if (drops ? !is_resting_powder(ref_at(from.tile, x - side, y + 1)) : run == 0)
            break;
        slid += drops || ref_in_plane(ref_at(from.tile, x, y + 1), PLANE_LOOSE) ? 1 : BARE_ROW_COST;
        x += run * side;
    }
    if (!to.tile)
        return;
    swap_pixels(from, to);
    start_falling(to);
}

// Returns a distance from 1 to `max`, chosen by the second byte of a random number.
LANE_FUNCTION int32_t random_distance(uint64_t random, uint64_t max)
{
    return 1 + (int32_t)((random >> 8 & 0xff) * max >> 8);
}

// A liquid goes to a drop that it can see. Failing that it moves aside only if more of it presses from above.
// Either way something ends up lower, so it comes to rest.
static void spread(const automaton *automaton, pixel_ref from)
{
    const uint32_t material = ref_material(from);
    const behavior *behavior = &automaton->behaviors.of[material];
    const mover mover = {&automaton->behaviors, from.tile, behavior->density, true};
    const uint64_t random = ref_random(automaton, from, FOR_FLOWING);
    int32_t side = random & 1 ? 1 : -1;
    side_path path = scan_sideways(&mover, from.x, from.y, side, behavior->spread);
    if (!path.drop) {
        const side_path other = scan_sideways(&mover, from.x, from.y, -side, behavior->spread);
        if (other.drop || path.run == 0) {
            path = other;
            side = -side;
        }
    }
    if (path.run == 0 || (!path.drop && ref_material(ref_at(from.tile, from.x, from.y - 1)) != material))
        return;
    from.tile->stays_awake = true;
    if (!happens(behavior->flow, random))
        return;
    const int32_t run = path.drop ? path.run : random_distance(random, (uint64_t)path.run);
    const pixel_ref to = ref_at(from.tile, from.x + run * side, from.y + path.drop);
    swap_pixels(from, to);
    if (path.drop)
        start_falling(to);
}

// Returns the pixels of a row that are open, or that hold something which is falling out of them.
LANE_FUNCTION uint64_t row_unsettled(const sand_tile *tile, int32_t y)
{
    return row_open(tile, y) | (tile->rows[y].planes[PLANE_FALLING] & ~tile->barriers.cover[y]);
}

LANE_FUNCTION bool is_unsettled(const sand_tile *tile, int32_t x, int32_t y)
{
    const pixel_ref at = ref_at(tile, x, y);
    return row_unsettled(at.tile, at.y) >> at.x & 1;
}

// In the face of a cliff, the weight from above squeezes a pixel out, through any curtain that is already
// falling there. Sliding alone would shed one thin sheet at a time, and a tower would stand for seconds.
static bool squeeze_out(const automaton *automaton, pixel_ref from)
{
    const pixel_ref above = ref_at(from.tile, from.x, from.y - 1);
    if (!(row_fallers(&above.tile->rows[above.y]) >> above.x & 1))
        return false;
    const uint64_t random = ref_random(automaton, from, FOR_SQUEEZING);
    int32_t side = random & 1 ? 1 : -1;
    if (!is_unsettled(from.tile, from.x + side, from.y))
        side = -side;
    for (int32_t depth = 0; depth < MIN_CLIFF_HEIGHT; depth++)
        if (!is_unsettled(from.tile, from.x + side, from.y + depth))
            return false;
    const behavior *behavior = &automaton->behaviors.of[ref_material(from)];
    if (!happens(behavior->squeeze_out, random) || ref_material(above) != ref_material(from))
        return false;

    const int32_t reach = random_distance(random, UINT64_C(2) * behavior->spread);
    int32_t best = 0;
    for (int32_t run = 1; run <= reach && is_unsettled(from.tile, from.x + run * side, from.y); run++) {
        const pixel_ref at = ref_at(from.tile, from.x + run * side, from.y);
        if ((ref_in_plane(from, PLANE_LIQUID) ? at.tile->barriers.wet : at.tile->barriers.skin)[at.y] >>
                at.x &
            1)
            break;
        best = row_open(at.tile, at.y) >> at.x & 1 ? run : best;
    }
    if (best == 0)
        return false;
    const pixel_ref to = ref_at(from.tile, from.x + best * side, from.y);
    swap_pixels(from, to);
    start_falling(to);
    return true;
}

// Returns the pixels of a row that have a liquid of another material beside them.
LANE_FUNCTION uint64_t beside_other_liquid(const sand_tile *tile, int32_t y)
{
    const pixel_row row = pixel_row_of(tile, y);
    const bytes64 materials = row_materials(row);
    uint64_t found = 0;
    for (uint64_t rest = tile->rows[y].planes[PLANE_LIQUID]; rest;) {
        const uint64_t alike = bytes_equal_to(materials, *material_on(row, lowest_bit(rest)));
        found |= beside(0, alike, 0) & ~alike;
        rest &= ~alike;
    }
    const pixel_ref left = ref_at(tile, -1, y), right = ref_at(tile, TILE, y);
    if (ref_in_plane(left, PLANE_LIQUID))
        found |= ref_material(left) != *material_on(row, 0);
    if (ref_in_plane(right, PLANE_LIQUID))
        found |= (uint64_t)(ref_material(right) != *material_on(row, TILE - 1)) << (TILE - 1);
    return found;
}

LANE_FUNCTION bool has_room_for_liquid(pixel_ref at)
{
    return (row_open(at.tile, at.y) & ~at.tile->barriers.wet[at.y]) >> at.x & 1;
}

// Returns how far it is from a pixel, along its row and through powder or liquid, to room for liquid. It is 0
// if there is none within the reach of a pass.
static int32_t distance_to_room(const sand_tile *tile, int32_t x, int32_t y, int32_t side)
{
    const sand_tile *next = tile->neighbors[1][1 + side];
    const uint64_t own = ~row_fallers(&tile->rows[y]) & (side > 0 ? bit_span(x, TILE) : bit_span(0, x));
    const uint64_t ends = own ? own : ~row_fallers(&next->rows[y]);
    if (!ends)
        return 0;
    const int32_t end = (side > 0 ? lowest_bit(ends) : highest_bit(ends)) + (own ? 0 : side * TILE);
    return has_room_for_liquid(ref_at(tile, end, y)) ? abs(end - x) : 0;
}

// Liquid that something denser is sinking through is pressed out to the side, as soon as it has been lifted
// to a row with room. It would otherwise be lifted right up a stream of poured sand.
static void press_out_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    const sand_row *row = &tile->rows[y];
    const pixel_ref above = ref_at(tile, 0, y - 1);
    // Nothing sinks into the skin of a body, so liquid there would only go to and fro.
    uint64_t pressed = row->planes[PLANE_LIQUID] & ~row->planes[PLANE_FALLING] & ~tile->barriers.skin[y] &
                       row_fallers(&above.tile->rows[above.y]);
    if (!pressed ||
        !(row_open(tile->neighbors[1][0], y) | row_open(tile, y) | row_open(tile->neighbors[1][2], y)))
        return;
    pressed &= materials_differ(pixel_row_of(tile, y), pixel_row_of(above.tile, above.y));
    while (pressed) {
        const pixel_ref from = {tile, take_next(&pressed, from_right), y};
        const behavior *behaviors = automaton->behaviors.of;
        if (behaviors[material_in(above.tile->cells, from.x, above.y)].density <=
            behaviors[ref_material(from)].density)
            continue;
        const int32_t left = distance_to_room(tile, from.x, y, -1),
                      right = distance_to_room(tile, from.x, y, 1);
        if (!left && !right)
            continue;
        const bool rightward = !left || (right && (right < left || (right == left && from_right)));
        // It runs on over the surface, or it would pile up in a mound that only lifted more of it.
        const int32_t side = rightward ? 1 : -1, nearest = rightward ? right : left;
        const int32_t farthest = random_distance(ref_random(automaton, from, FOR_FLOWING), MAX_RUNOFF);
        int32_t run = nearest;
        while (run < nearest + farthest && run < TILE - 1 &&
               has_room_for_liquid(ref_at(tile, from.x + (run + 1) * side, y)))
            run++;
        const pixel_ref to = ref_at(tile, from.x + run * side, y);
        swap_pixels(from, to);
        start_falling(to);
    }
}

// Returns at least those pixels of a row that a grain can pass.
LANE_FUNCTION uint64_t row_yielding(const sand_tile *tile, int32_t y)
{
    const pixel_ref first = ref_at(tile, 0, y);
    return row_unsettled(first.tile, first.y) | first.tile->rows[first.y].planes[PLANE_LIQUID];
}

// Returns at least those pixels of a row from which a grain can reach a drop. The next tiles are not read,
// but taken for drops.
LANE_FUNCTION uint64_t near_drops(const automaton *automaton, const sand_tile *tile, int32_t y)
{
    const uint64_t yielding = row_yielding(tile, y);
    uint64_t leading = yielding & row_yielding(tile, y + 1);
    for (int32_t run = 1; run < automaton->behaviors.longest_slide; run++)
        leading |= yielding & beside(UINT64_MAX, leading, UINT64_MAX);
    return beside(UINT64_MAX, leading, UINT64_MAX);
}

// Returns at least those pixels of a row that are in the face of a cliff. It does not read the row itself,
// which opens up as its pixels leave.
LANE_FUNCTION uint64_t near_cliffs(const sand_tile *tile, int32_t y)
{
    uint64_t deep = UINT64_MAX;
    for (int32_t depth = 1; depth < MIN_CLIFF_HEIGHT; depth++) {
        const pixel_ref first = ref_at(tile, 0, y + depth);
        deep &= row_unsettled(first.tile, first.y);
    }
    return beside(UINT64_MAX, deep, UINT64_MAX);
}

static void flow_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    const sand_tile *left = tile->neighbors[1][0], *right = tile->neighbors[1][2];
    const sand_row *row = &tile->rows[y];
    const uint64_t resting = row_fallers(row) & ~row->planes[PLANE_FALLING] & ~tile->moved[y];
    if (!resting)
        return;
    uint64_t candidates =
        resting & beside(row_unsettled(left, y), row_unsettled(tile, y), row_unsettled(right, y));
    const uint64_t wet = resting & beside(left->rows[y].planes[PLANE_LIQUID], row->planes[PLANE_LIQUID],
                                          right->rows[y].planes[PLANE_LIQUID]);
    if (wet & ~candidates)
        candidates |= wet & beside_other_liquid(tile, y);
    if (candidates & ~row->planes[PLANE_LIQUID])
        candidates &= row->planes[PLANE_LIQUID] | near_drops(automaton, tile, y);
    const uint64_t cliffs = candidates ? near_cliffs(tile, y) : 0;
    while ((candidates &= ~tile->moved[y])) {
        const pixel_ref from = {tile, take_next(&candidates, from_right), y};
        if (cliffs >> from.x & 1 && squeeze_out(automaton, from))
            continue;
        if (ref_in_plane(from, PLANE_LIQUID))
            spread(automaton, from);
        else
            slide(automaton, from);
    }
}

LANE_FUNCTION bool is_open_to_powder(pixel_ref at)
{
    return (row_open(at.tile, at.y) & ~at.tile->barriers.skin[at.y]) >> at.x & 1;
}

static void drift_row(const automaton *automaton, sand_tile *tile, int32_t y)
{
    const uint64_t airborne = tile->rows[y].planes[PLANE_FALLING] & ~tile->moved[y];
    EACH_BIT (x, light_powder_among(automaton, tile, y, airborne)) {
        const pixel_ref from = {tile, x, y};
        const uint64_t random = ref_random(automaton, from, FOR_DRIFTING);
        const float fall = automaton->behaviors.of[ref_material(from)].fall_speed * automaton->tick_seconds;
        const int32_t side = random & 1 ? 1 : -1;
        cell to = {x, y};
        if (happens(chance_of(FLUTTER_CHANCE), random << 32) && is_open_to_powder(ref_at(tile, x + side, y)))
            to.x += side;
        if (happens(chance_of(fall), random) && is_open_to_powder(ref_at(tile, to.x, y + 1)))
            to.y++;
        if (to.x != x || to.y != y)
            swap_pixels(from, ref_at(tile, to.x, to.y));
    }
}

static void flow_tile(const automaton *automaton, sand_tile *tile)
{
    const uint64_t directions = ref_random(automaton, (pixel_ref){tile, 0, 0}, FOR_SCANNING);
    for (uint64_t rows = tile->resting_rows; rows;) {
        const int32_t y = take_lowest_row(&rows);
        press_out_row(automaton, tile, y, directions >> y & 1);
        flow_row(automaton, tile, y, directions >> y & 1);
    }
    if (automaton->behaviors.has_light_powder)
        for (uint64_t rows = tile->reactive_rows | windswept_rows(automaton, tile); rows;)
            drift_row(automaton, tile, take_lowest_row(&rows));
    KERNEL(sl_move_gas)(automaton, tile, directions);
}

void KERNEL(sl_flow_pair)(void *context, uint32_t block)
{
    for_each_in_pair(context, block, flow_tile);
}
