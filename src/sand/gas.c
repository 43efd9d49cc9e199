// The kernel in which gases rise, sink and wander. Whole rows are decided at once, with masks of random bits.
#include "sand/gas.h"

#include "sand/pixels.h"

enum {
    MAX_GAS_STRIDE = 3, // px sideways in a tick, so that gas spreads quickly under a ceiling
    POOLING_REACH = 48  // px that heavy gas looks along its row for a way down, which keeps its pools flat
};

// The pixels of a row that move into one row, by how far they go along it. No two have the same target, and
// every target is air before any of them moves.
typedef struct shifts {
    uint64_t straight;
    uint64_t by_one[2], by_stride[2]; // to the left, and to the right
    int32_t stride;
} shifts;

LANE_FUNCTION int32_t shift_of(const shifts *shifts, int32_t x)
{
    const int32_t left = (int32_t)((shifts->by_one[0] | shifts->by_stride[0]) >> x & 1);
    const int32_t right = (int32_t)((shifts->by_one[1] | shifts->by_stride[1]) >> x & 1);
    const int32_t strides = (int32_t)((shifts->by_stride[0] | shifts->by_stride[1]) >> x & 1);
    return (right - left) * (1 + strides * (shifts->stride - 1));
}

// Where the bits of a word, or of each word of a vector, end up. Those that leave the tile are lost.
#define SHIFTED(bits, shifts)                                                                                \
    (((bits) & (shifts)->straight) | ((bits) & (shifts)->by_one[0]) >> 1 |                                   \
     ((bits) & (shifts)->by_one[1]) << 1 | ((bits) & (shifts)->by_stride[0]) >> (shifts)->stride |           \
     ((bits) & (shifts)->by_stride[1]) << (shifts)->stride)

// Moves pixels of row `y` into row `to_y`. All go in one loop, because a row usually has only a few.
LANE_FUNCTION void shift_gas(sand_tile *tile, int32_t y, int32_t to_y, const shifts *shifts)
{
    const uint64_t leaving = (shifts->by_one[0] & 1) | (shifts->by_one[1] & bit(TILE - 1)) |
                             (shifts->by_stride[0] & ~(UINT64_MAX << shifts->stride)) |
                             (shifts->by_stride[1] & ~(UINT64_MAX >> shifts->stride));
    const uint64_t staying = (shifts->straight | shifts->by_one[0] | shifts->by_one[1] |
                              shifts->by_stride[0] | shifts->by_stride[1]) &
                             ~leaving;
    EACH_BIT (x, leaving)
        swap_pixels((pixel_ref){tile, x, y}, ref_at(tile, x + shift_of(shifts, x), to_y));
    if (!staying)
        return;
    const pixel_ref to = ref_at(tile, 0, to_y);
    const pixel_row source = pixel_row_of(tile, y), target = pixel_row_of(to.tile, to.y);
    EACH_BIT (x, staying) {
        const int32_t to_x = x + shift_of(shifts, x);
        *color_on(target, to_x) = *color_on(source, x);
        *color_on(source, x) = 0;
        const uint8_t material = *material_on(source, x);
        *material_on(target, to_x) = material;
        *material_on(source, x) = SILT_AIR;
    }
    for (int i = 0; i < PLANE_VECTORS; i++) {
        const u64x4 carried = tile->rows[y].vectors[i] & staying;
        tile->rows[y].vectors[i] ^= carried;
        to.tile->rows[to.y].vectors[i] |= SHIFTED(carried, shifts);
    }
    mark_moved(tile, y, staying);
    mark_moved(to.tile, to.y, SHIFTED(staying, shifts));
}

// The air of a row, and of the same row in the tiles on each side.
typedef struct wide_row {
    uint64_t left, own, right;
} wide_row;

LANE_FUNCTION wide_row air_around(const sand_tile *tile, int32_t y)
{
    sand_tile *const *across = tile->neighbors[(y + TILE) >> TILE_SHIFT];
    y &= TILE - 1;
    return (wide_row){row_air(across[0], y), row_air(across[1], y), row_air(across[2], y)};
}

// The pixels that have air `dx` px along from them.
LANE_FUNCTION uint64_t air_along(wide_row air, int32_t dx)
{
    return dx < 0 ? air.own << -dx | air.left >> (TILE + dx) : air.own >> dx | air.right << (TILE - dx);
}

// The `drifting` pixels go diagonally where they can. Those that find their own place taken by one wait.
LANE_FUNCTION void climb(sand_tile *tile, int32_t y, int32_t dy, uint64_t climbing, wide_row air,
                         uint64_t drifting, uint64_t rightward, bool right_wins)
{
    uint64_t left = drifting & ~rightward & air_along(air, -1),
             right = drifting & rightward & air_along(air, 1);
    const uint64_t contested = left >> 1 & right << 1;
    left ^= right_wins ? contested << 1 : 0;
    right ^= right_wins ? 0 : contested >> 1;
    const uint64_t straight = climbing & ~(left | right | left >> 1 | right << 1);
    shift_gas(tile, y, y + dy, &(shifts){.straight = straight, .by_one = {left, right}, .stride = 1});
}

// Pixels go the whole stride if all of it is air, and otherwise 1 px. Where two head for the same place,
// one of them waits.
LANE_FUNCTION void wander(sand_tile *tile, int32_t y, uint64_t pixels, int32_t stride, uint64_t rightward,
                          bool right_wins)
{
    const wide_row air = air_around(tile, y);
    shifts shifts = {.stride = stride};
    for (int way = 0; way < 2; way++) {
        const int32_t side = way ? 1 : -1;
        const uint64_t going = pixels & (way ? rightward : ~rightward) & air_along(air, side);
        uint64_t striding = going;
        for (int32_t run = 2; run <= MAX_GAS_STRIDE; run++)
            striding &= air_along(air, run * side) | (run > stride ? UINT64_MAX : 0);
        shifts.by_stride[way] = striding;
        shifts.by_one[way] = going ^ striding;
    }
    const uint64_t contested = (shifts.by_one[0] >> 1 | shifts.by_stride[0] >> stride) &
                               (shifts.by_one[1] << 1 | shifts.by_stride[1] << stride);
    const uint64_t lost_left = right_wins ? contested : 0, lost_right = contested ^ lost_left;
    shifts.by_one[0] &= ~(lost_left << 1);
    shifts.by_stride[0] &= ~(lost_left << stride);
    shifts.by_one[1] &= ~(lost_right >> 1);
    shifts.by_stride[1] &= ~(lost_right >> stride);
    shift_gas(tile, y, y, &shifts);
}

// Three of the `climbing` pixels in four move a row in the direction `dy`, and some of those drift sideways
// as they do. The rest of the gas, and all that is blocked, moves sideways only.
LANE_FUNCTION void move_gas(sand_tile *tile, int32_t y, uint64_t gas, uint64_t climbing, int32_t dy,
                            uint64_t rightward, bool from_right)
{
    const uint64_t drifts = hash_mix(rightward),
                   stays_level = hash_mix(rightward + 1) & hash_mix(rightward + 2);
    const int32_t stride = 1 + (int32_t)((hash_mix(rightward + 3) >> 32) * MAX_GAS_STRIDE >> 32);
    const wide_row next = air_around(tile, y + dy);
    climbing &= ~stays_level & next.own;
    climb(tile, y, dy, climbing, next, climbing & drifts, rightward, from_right);
    wander(tile, y, gas & ~climbing, stride, rightward, from_right);
}

LANE_FUNCTION uint64_t beside_air(const sand_tile *tile, int32_t y)
{
    const wide_row air = air_around(tile, y);
    return beside(air.left, air.own, air.right);
}

static void move_gas_row(const automaton *automaton, sand_tile *tile, int32_t y, bool from_right)
{
    uint64_t gas = tile->rows[y].planes[PLANE_GAS] & ~tile->moved[y];
    if (!gas)
        return;
    const pixel_ref above = ref_at(tile, 0, y - 1);
    gas &= row_air(above.tile, above.y) | beside_air(tile, y);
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
    const uint64_t aside = beside_air(tile, y);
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
