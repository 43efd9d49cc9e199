// The kernel that measures the open faces and the open volume of a block's cells. Most squares are wholly
// open or wholly closed, and are filled in a row at a time. Only the rest are split into regions.
#include "particles/walls.h"

#include "base/digest.h"
#include "base/random.h"
#include "particles/cell_regions.h"
#include "particles/terrain_strip.h"

enum {
    MARGIN = 2, // cells: which cell a neighbour's sliver joins depends on that neighbour's neighbours
    MAX_REACH = (BLOCK + 2 * MARGIN) * MAX_CELL_WIDTH, // px
    SQUARES = BLOCK + 2 // along each side of the block and of the ring of squares around it
};

// The closed pixels that a block's walls depend on, in strips of 64 px.
typedef struct closed_pixels {
    int32_t side; // px
    bool any_frozen;
    uint64_t rows[MAX_REACH / TILE * MAX_REACH]; // one strip after another
} closed_pixels;

// The squares of a block and its ring. Row and column 0 belong to the ring.
typedef struct squares {
    uint32_t open[SQUARES], cut[SQUARES]; // for each row, a bit for each square; the others are closed
    cell_region whole, none;
    cell_region regions[SQUARES][SQUARES]; // the main regions of those that are cut
} squares;

// Returns a hash of what it reads. That detects changes without any help from the code that writes pixels.
static uint64_t read_closed_pixels(const fluid *fluid, uint64_t key, closed_pixels *closed)
{
    const terrain *terrain = fluid->particles->terrain;
    const box reach = box_grow(block_pixels(fluid, key), MARGIN * fluid->width), tiles = tiles_of(reach);
    closed->side = reach.x1 - reach.x0;
    uint64_t *rows = closed->rows;
    for (int32_t x = reach.x0; x < reach.x1; x += TILE, rows += closed->side) {
        read_strip(terrain, (box){x, reach.y0, min_i(x + TILE, reach.x1), reach.y1}, MASK_LIQUID,
                   terrain->enclosure, rows);
    }
    uint64_t hash = sl_digest(0, closed->rows, (size_t)(rows - closed->rows) * sizeof *rows);
    closed->any_frozen = terrain_has_frozen(terrain, reach);
    for (int32_t y = tiles.y0; y < tiles.y1 && closed->any_frozen; y++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            hash += tile_is_active(terrain, (cell){x, y}) ? 0 : random_at(1, x, y);
    return hash;
}

LANE_FUNCTION void classify_squares(const closed_pixels *closed, int32_t width, squares *squares)
{
    const uint64_t whole = bit_span(0, width);
    const int32_t side = (BLOCK + 2 * MARGIN) * width;
    for (int32_t y = 0; y < SQUARES; y++) {
        uint64_t any[MAX_REACH / TILE], all[MAX_REACH / TILE];
        for (int32_t strip = 0; strip * TILE < side; strip++) {
            const uint64_t *rows = &closed->rows[strip * side + (y + MARGIN - 1) * width];
            uint64_t either = 0, both = UINT64_MAX;
            for (int32_t row = 0; row < width; row++) {
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the rows were read at this width
                either |= rows[row];
                both &= rows[row];
            }
            any[strip] = either;
            all[strip] = both;
        }
        uint32_t open = 0, shut = 0;
        for (uint32_t x = 0; x < SQUARES; x++) {
            const uint32_t left = (x + MARGIN - 1) * (uint32_t)width;
            open |= (uint32_t) !(any[left / TILE] >> left % TILE & whole) << x;
            shut |= (uint32_t) !(~all[left / TILE] >> left % TILE & whole) << x;
        }
        // Splitting a square is what finds out whether it is frozen.
        squares->open[y] = closed->any_frozen ? 0 : open;
        squares->cut[y] = (uint32_t)bit_span(0, SQUARES) & ~(squares->open[y] | shut);
    }
    squares->whole = squares->none = (cell_region){.words = {0}};
    for (int32_t row = 0; row < width; row++)
        squares->whole.rows[row] = (uint16_t)whole;
}

// Turns a row's bits for the block's own squares into a row of a field.
LANE_FUNCTION f32x8 where_set(uint32_t row_bits, float value)
{
    return only(lane_mask(row_bits >> 1), splat(value));
}

// Fills the walls as if the squares that are cut were closed.
static void fill_open_squares(const squares *squares, walls *walls)
{
    for (int y = 0; y < BLOCK; y++) {
        const uint32_t own = squares->open[y + 1];
        walls->open[LEFT].row[y] = where_set(own & own << 1, 1);
        walls->open[RIGHT].row[y] = where_set(own & own >> 1, 1);
        walls->open[UP].row[y] = where_set(own & squares->open[y], 1);
        walls->open[DOWN].row[y] = where_set(own & squares->open[y + 2], 1);
        for (int corner = 0; corner < CORNERS; corner++)
            walls->open_volume[corner].row[y] = where_set(own, 1.0F / CORNERS);
    }
}

static bool is_in_block(cell local)
{
    return box_holds((box){0, 0, BLOCK, BLOCK}, local);
}

// Returns the sum of the indices of a row's bits.
static int32_t sum_columns(uint32_t row)
{
    return count_bits(row & 0xaaaa) + 2 * count_bits(row & 0xcccc) + 4 * count_bits(row & 0xf0f0) +
           8 * count_bits(row & 0xff00);
}

// Adds a region of the square `local` to the open volume of the cell that is `step` away from it.
LANE_FUNCTION void add_open_volume(walls *walls, int32_t width, cell local, cell step,
                                   const cell_region *region)
{
    const cell home = {local.x + step.x, local.y + step.y};
    if (!is_in_block(home))
        return;
    // These are sums over the pixels of 1 and of the coordinates in the cell, in half pixels.
    const int32_t side = 2 * width;
    int32_t area = 0, sum_x = 0, sum_y = 0, sum_xy = 0;
    for (int32_t row = 0; row < width; row++) {
        const int32_t count = count_bits(region->rows[row]),
                      y = clamp_i(2 * row + 1 - step.y * side, 0, side);
        const int32_t x =
            clamp_i(2 * sum_columns(region->rows[row]) + count - step.x * side * count, 0, side * count);
        area += count;
        sum_x += x;
        sum_y += count * y;
        sum_xy += x * y;
    }
    const int32_t weights[CORNERS] = {(area * side - sum_x - sum_y) * side + sum_xy, sum_x * side - sum_xy,
                                      sum_y * side - sum_xy, sum_xy};
    const float scale = 1 / square((float)(width * side));
    for (int corner = 0; corner < CORNERS; corner++)
        walls->open_volume[corner].at[home.y * BLOCK + home.x] += (float)weights[corner] * scale;
}

// Adds the open pixels of a square to the cells that they belong to, and finds its main region.
LANE_FUNCTION void measure_square(const fluid *fluid, int32_t width, cell block, cell local, walls *walls,
                                  cell_region *main)
{
    const cell at = {block.x * BLOCK + local.x, block.y * BLOCK + local.y};
    cell_region slivers, sliver;
    KERNEL(sl_split_square)(fluid, at, main, &slivers);
    add_open_volume(walls, width, local, (cell){0, 0}, main);
    while (!region_is_empty(&slivers) && KERNEL(sl_take_region)(&slivers, width, &sliver)) {
        const cell step = KERNEL(sl_step_to_home)(fluid, at, &sliver);
        if (step.x != 0 || step.y != 0)
            add_open_volume(walls, width, local, step, &sliver);
    }
}

static const cell_region *main_region(const squares *squares, cell local)
{
    if (squares->cut[local.y + 1] >> (local.x + 1) & 1)
        return &squares->regions[local.y + 1][local.x + 1];
    return squares->open[local.y + 1] >> (local.x + 1) & 1 ? &squares->whole : &squares->none;
}

// Sets the left or the top face of a square, for the cells on both sides of it.
LANE_FUNCTION void measure_face(const squares *squares, int32_t width, cell local, side side, walls *walls)
{
    const cell step = step_toward(side), other = {local.x + step.x, local.y + step.y};
    const float fraction =
        (float)count_touching(main_region(squares, local), main_region(squares, other), side, width) /
        (float)width;
    if (is_in_block(local))
        walls->open[side].at[local.y * BLOCK + local.x] = fraction;
    if (is_in_block(other))
        walls->open[side ^ 1].at[other.y * BLOCK + other.x] = fraction;
}

// Measures the faces that have a cut square on one side and no closed one on the other.
LANE_FUNCTION void measure_cut_faces(const squares *squares, int32_t width, walls *walls)
{
    for (int32_t y = 0; y <= BLOCK; y++) {
        const uint32_t cut = squares->cut[y + 1], passable = cut | squares->open[y + 1];
        const uint32_t lefts = passable & passable << 1 & (cut | cut << 1);
        const uint32_t tops = passable & (squares->cut[y] | squares->open[y]) & (cut | squares->cut[y]);
        EACH_BIT (x, y < BLOCK ? lefts >> 1 : 0)
            measure_face(squares, width, (cell){x, y}, LEFT, walls);
        EACH_BIT (x, tops >> 1 & bit_span(0, BLOCK))
            measure_face(squares, width, (cell){x, y}, UP, walls);
    }
}

LANE_FUNCTION void measure_walls(const fluid *fluid, int32_t width, cell block, const closed_pixels *closed,
                                 walls *walls)
{
    squares squares;
    classify_squares(closed, width, &squares);
    fill_open_squares(&squares, walls);
    for (int32_t y = 0; y < SQUARES; y++)
        EACH_BIT (x, squares.cut[y])
            measure_square(fluid, width, block, (cell){x - 1, y - 1}, walls, &squares.regions[y][x]);
    measure_cut_faces(&squares, width, walls);
}

void KERNEL(sl_update_walls)(const fluid *fluid, uint64_t key, walls *walls)
{
    closed_pixels closed;
    __builtin_prefetch(&walls->fingerprint);
    const uint64_t fingerprint = read_closed_pixels(fluid, key, &closed);
    if (walls->fingerprint == fingerprint)
        return;
    walls->fingerprint = fingerprint;
    if (fluid->width == USUAL_CELL_WIDTH)
        measure_walls(fluid, USUAL_CELL_WIDTH, key_block(key), &closed, walls);
    else
        measure_walls(fluid, fluid->width, key_block(key), &closed, walls);
}
