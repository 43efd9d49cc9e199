// The kernel in which gases rise, sink and wander. Whole rows are decided at once, with masks of random bits.
#include "sand/gas.h"

#include "sand/pixels.h"

enum {
    MAX_GAS_STRIDE = 3, // px sideways in a tick, so that gas spreads quickly under a ceiling
    POOLING_REACH = 48  // px that heavy gas looks along its row for a way down, which keeps its pools flat
};

// The pixels of a row that have air `dx` px along from them in row `y`.
LANE_FUNCTION uint64_t air_along(const sand_tile *tile, int32_t y, int32_t dx)
{
    const pixel_ref adjacent = ref_at(tile, 0, y), beyond = ref_at(tile, dx < 0 ? -1 : TILE, y);
    const uint64_t own = row_air(adjacent.tile, adjacent.y), next = row_air(beyond.tile, beyond.y);
    return dx < 0 ? own << -dx | next >> (TILE + dx) : own >> dx | next << (TILE - dx);
}

// Moves pixels of one row by `dx` into air in the same tile or in the one over or under it. `to` is the first
// pixel of the row that they enter.
LANE_FUNCTION void move_into_air(sand_tile *tile, int32_t y, uint64_t pixels, int32_t dx, pixel_ref to)
{
    const pixel_row source = pixel_row_of(tile, y), target = pixel_row_of(to.tile, to.y);
    EACH_BIT (x, pixels) {
        *color_on(target, x + dx) = *color_on(source, x);
        *color_on(source, x) = 0;
        const uint8_t material = *material_on(source, x);
        *material_on(target, x + dx) = material;
        *material_on(source, x) = SILT_AIR;
    }
    const int32_t left = max_i(-dx, 0), right = max_i(dx, 0);
    for (int i = 0; i < PLANE_VECTORS; i++) {
        const u64x4 carried = tile->rows[y].vectors[i] & pixels;
        tile->rows[y].vectors[i] ^= carried;
        to.tile->rows[to.y].vectors[i] |= carried >> left << right;
    }
    mark_moved(tile, y, pixels);
    mark_moved(to.tile, to.y, pixels >> left << right);
}

// Moves pixels of row `y` by `dx` into row `to_y`. Returns `pixels`.
LANE_FUNCTION uint64_t shift_gas(sand_tile *tile, int32_t y, uint64_t pixels, int32_t dx, int32_t to_y)
{
    const uint64_t staying = pixels & (dx < 0 ? UINT64_MAX << -dx : UINT64_MAX >> dx);
    if (staying)
        move_into_air(tile, y, staying, dx, ref_at(tile, 0, to_y));
    EACH_BIT (x, pixels ^ staying)
        swap_pixels((pixel_ref){tile, x, y}, ref_at(tile, x + dx, to_y));
    return pixels;
}

// Three of the `climbing` pixels in four move a row in the direction `dy`, and some of those drift sideways
// as they do. The rest of the gas, and all that is blocked, moves sideways only.
LANE_FUNCTION void move_gas(sand_tile *tile, int32_t y, uint64_t gas, uint64_t climbing, int32_t dy,
                            uint64_t rightward, bool from_right)
{
    const pixel_ref next = ref_at(tile, 0, y + dy);
    const uint64_t drifts = hash_mix(rightward),
                   stays_level = hash_mix(rightward + 1) & hash_mix(rightward + 2);
    const int32_t stride = 1 + (int32_t)(hash_mix(rightward + 3) % MAX_GAS_STRIDE);
    climbing &= ~stays_level & row_air(next.tile, next.y);
    uint64_t straight = climbing;
    for (int32_t turn = 0, side = from_right ? 1 : -1; turn < 2; turn++, side = -side) {
        const uint64_t heading = climbing & (side > 0 ? rightward : ~rightward);
        straight ^= shift_gas(tile, y, heading & drifts & air_along(tile, y + dy, side), side, y + dy);
    }
    shift_gas(tile, y, straight & row_air(next.tile, next.y), 0, y + dy);
    for (int32_t turn = 0, side = from_right ? 1 : -1; turn < 2; turn++, side = -side) {
        const uint64_t adjacent =
            gas & ~climbing & (side > 0 ? rightward : ~rightward) & air_along(tile, y, side);
        uint64_t beyond = adjacent;
        for (int32_t run = 2; run <= stride && beyond; run++)
            beyond &= air_along(tile, y, run * side);
        shift_gas(tile, y, beyond, stride * side, y);
        shift_gas(tile, y, adjacent & ~beyond & air_along(tile, y, side), side, y);
    }
}

static void move_gas_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    uint64_t gas = tile->rows[y].planes[PLANE_GAS] & ~tile->moved[y];
    if (!gas)
        return;
    const pixel_ref above = ref_at(tile, 0, y - 1);
    gas &= row_air(above.tile, above.y) | air_along(tile, y, -1) | air_along(tile, y, 1);
    if (!gas)
        return;
    tile->stays_awake = true;
    if (is_dense(gas))
        prefetch_part(tile, y + PREFETCH_ROWS);
    move_gas(tile, y, gas, gas, -1, ref_random(automaton, (pixel_ref){tile, 0, y}, FOR_GAS), from_right);
}

LANE_FUNCTION bool is_air(const sand_tile *tile, int32_t x, int32_t y)
{
    const pixel_ref at = ref_at(tile, x, y);
    return row_air(at.tile, at.y) >> at.x & 1;
}

static bool sees_way_down(const sand_tile *tile, int32_t x, int32_t y, int32_t side)
{
    for (int32_t run = 1; run <= POOLING_REACH && is_air(tile, x + run * side, y); run++)
        if (is_air(tile, x + run * side, y + 1))
            return true;
    return false;
}

// The moves that the heavy gas of a row would like to make.
typedef struct gas_moves {
    uint64_t heavy, moving, rising, sinking, rightward;
} gas_moves;

// Gas that lies on something spreads as a liquid does, toward a way down or under the weight of more gas, so
// its pools come to rest.
static void plan_pooling(const sand_tile *tile, int32_t x, int32_t y, gas_moves *moves)
{
    const bool left = sees_way_down(tile, x, y, -1), right = sees_way_down(tile, x, y, 1);
    if (left != right)
        moves->rightward = right ? moves->rightward | bit(x) : moves->rightward & ~bit(x);
    if (!left && !right && material_in(tile->cells, x, y) != ref_material(ref_at(tile, x, y - 1)))
        moves->moving &= ~bit(x);
}

// A pixel heads up or down with a chance of its buoyancy. Otherwise it wanders either way, in open air.
static gas_moves plan_heavy_gas(const automaton *automaton, sand_tile *tile, int32_t y, uint64_t gas)
{
    const pixel_ref above = ref_at(tile, 0, y - 1), below = ref_at(tile, 0, y + 1);
    const uint64_t up = row_air(above.tile, above.y), down = row_air(below.tile, below.y);
    const uint64_t aside = air_along(tile, y, -1) | air_along(tile, y, 1);
    gas_moves moves = {.rightward = ref_random(automaton, (pixel_ref){tile, 1, y}, FOR_GAS)};
    EACH_BIT (x, gas) {
        const float buoyancy = automaton->behaviors.of[material_in(tile->cells, x, y)].buoyancy;
        if (buoyancy == 1)
            continue;
        moves.heavy |= bit(x);
        if (!((aside | (buoyancy < 0 ? down : up)) >> x & 1))
            continue;
        moves.moving |= bit(x);
        const uint64_t random = ref_random(automaton, (pixel_ref){tile, x, y}, FOR_DRIFTING);
        const bool heads = happens(chance_of(fabsf(buoyancy)), random);
        const bool sinks = heads ? buoyancy < 0 : random & 1;
        const uint64_t own = heads ? bit(x) : bit(x) & up & down;
        if (sinks)
            moves.sinking |= own;
        else
            moves.rising |= own;
        if (buoyancy < 0 && !(down >> x & 1))
            plan_pooling(tile, x, y, &moves);
    }
    return moves;
}

// A gas changes places with a more buoyant one under it, so that the two can pass each other.
static void sink_through_gas(const automaton *automaton, sand_tile *tile, int32_t y)
{
    const pixel_ref below = ref_at(tile, 0, y + 1);
    const behavior *behaviors = automaton->behaviors.of;
    EACH_BIT (x, tile->rows[y].planes[PLANE_GAS] & below.tile->rows[below.y].planes[PLANE_GAS] &
                     ~tile->moved[y] & ~below.tile->moved[below.y] & ~below.tile->barriers.cover[below.y]) {
        const pixel_ref upper = {tile, x, y}, lower = {below.tile, x, below.y};
        if (behaviors[ref_material(upper)].buoyancy < behaviors[ref_material(lower)].buoyancy)
            swap_pixels(upper, lower);
    }
}

// Its pixels count as moved afterwards, so that they do not rise with the other gases.
static void move_heavy_gas_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    if (!tile->rows[y].planes[PLANE_GAS])
        return;
    sink_through_gas(automaton, tile, y);
    const uint64_t gas = tile->rows[y].planes[PLANE_GAS] & ~tile->moved[y];
    const gas_moves moves = plan_heavy_gas(automaton, tile, y, gas);
    const uint64_t rising = moves.moving & moves.rising, others = moves.moving & ~rising;
    tile->stays_awake |= moves.moving != 0;
    if (others)
        move_gas(tile, y, others, others & moves.sinking, 1, moves.rightward, from_right);
    if (rising)
        move_gas(tile, y, rising, rising, -1, moves.rightward, from_right);
    tile->moved[y] |= moves.heavy;
}

void KERNEL(sl_move_gas)(const automaton *automaton, sand_tile *tile, uint64_t directions)
{
    const uint64_t gas_rows = tile->gas_rows | windswept_rows(automaton, tile);
    for (uint64_t rows = automaton->behaviors.has_heavy_gas ? gas_rows : 0; rows;) {
        const int32_t y = take_lowest_row(&rows);
        move_heavy_gas_row(automaton, tile, y, directions >> y & 1);
    }
    EACH_BIT (y, gas_rows)
        move_gas_row(automaton, tile, y, directions >> y & 1);
}
