// The kernels that split a square of the grid into connected regions.
#include "particles/cell_regions.h"

#include "terrain/active.h"
#include "terrain/read.h"

// Floods the first `count` words of `rest` from the pixels of `region`, one pixel further in each round.
LANE_FUNCTION void flood_words(cell_region *region, const cell_region *rest, int32_t count)
{
    for (uint64_t grown = 1; grown;) {
        grown = 0;
        for (int32_t i = 0; i < count; i++) {
            const uint64_t own = region->words[i];
            const uint64_t sideways = (own << 1 & ~FIRST_COLUMN) | (own & ~FIRST_COLUMN) >> 1;
            const uint64_t from_above =
                own << MAX_CELL_WIDTH | (i > 0 ? region->words[i - 1] >> 3 * MAX_CELL_WIDTH : 0);
            const uint64_t from_below =
                own >> MAX_CELL_WIDTH | (i + 1 < count ? region->words[i + 1] << 3 * MAX_CELL_WIDTH : 0);
            region->words[i] |= (sideways | from_above | from_below) & rest->words[i];
            grown |= region->words[i] ^ own;
        }
    }
}

bool KERNEL(sl_take_region)(cell_region *rest, int32_t width, cell_region *region)
{
    for (int32_t i = 0; 4 * i < width; i++) {
        if (!rest->words[i])
            continue;
        *region = (cell_region){.words = {0}};
        region->words[i] = bit(lowest_bit(rest->words[i]));
        if (width <= 4)
            flood_words(region, rest, 1);
        else
            flood_words(region, rest, width / 4);
        for (; 4 * i < width; i++)
            rest->words[i] &= ~region->words[i];
        return true;
    }
    return false;
}

LANE_FUNCTION void read_open_pixels(const fluid *fluid, int32_t width, cell at, cell_region *open)
{
    const terrain *terrain = fluid->particles->terrain;
    const box pixels = {at.x * width, at.y * width, at.x * width + width, at.y * width + width};
    *open = (cell_region){.words = {0}};
    // A frozen cell is closed, so that liquid stops at the border of an active region.
    if (!terrain_is_active(terrain, cell_box((cell){pixels.x0, pixels.y0})))
        return;
    const page *page = terrain_page(terrain, pixels.x0 >> TILE_SHIFT, pixels.y0 >> TILE_SHIFT);
    const uint64_t *solid = &page->masks[MASK_SOLID][pixels.y0 & (TILE - 1)],
                   *liquid = &page->masks[MASK_LIQUID][pixels.y0 & (TILE - 1)];
    const bool at_edge = !box_contains(terrain->enclosure, pixels);
    for (int32_t y = 0; y < width; y++) {
        uint64_t closed = solid[y] | liquid[y];
        if (at_edge)
            closed |= terrain_walls(terrain, pixels.x0 >> TILE_SHIFT, pixels.y0 + y);
        open->words[y / 4] |= (~closed >> (pixels.x0 & (TILE - 1)) & (bit(width) - 1))
                              << y % 4 * MAX_CELL_WIDTH;
    }
}

// A quick test that proves most squares to be one region. Every region has a top left corner: a pixel with
// nothing above it or to its left. If the square has just one of those, or of any other kind of corner, it
// has one region.
static bool has_single_corner(uint64_t open)
{
    const uint64_t left_ends = open & ~(open << 1), right_ends = open & ~(open >> 1);
    const uint64_t tops = ~(open << MAX_CELL_WIDTH), bottoms = ~(open >> MAX_CELL_WIDTH);
    const uint64_t corners[] = {left_ends & tops, right_ends & tops, left_ends & bottoms,
                                right_ends & bottoms};
    bool single = false;
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        single |= !(corners[i] & (corners[i] - 1));
    return single;
}

void KERNEL(sl_split_square)(const fluid *fluid, cell at, cell_region *main, cell_region *slivers)
{
    if (fluid->width == USUAL_CELL_WIDTH)
        read_open_pixels(fluid, USUAL_CELL_WIDTH, at, main);
    else
        read_open_pixels(fluid, fluid->width, at, main);
    *slivers = (cell_region){.words = {0}};
    if (fluid->width <= 4 && has_single_corner(main->words[0]))
        return;
    if (region_area(main) == fluid->width * fluid->width)
        return;
    cell_region rest = *main, region;
    (void)KERNEL(sl_take_region)(&rest, fluid->width, main);
    while (KERNEL(sl_take_region)(&rest, fluid->width, &region)) {
        if (region_area(&region) > region_area(main))
            SWAP(region, *main);
        for (size_t i = 0; i < COUNT_OF(region.words); i++)
            slivers->words[i] |= region.words[i];
    }
}

cell KERNEL(sl_step_to_home)(const fluid *fluid, cell at, const cell_region *sliver)
{
    static const cell_region WHOLE = {.words = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    cell best = {0, 0};
    int32_t max = 0;
    for (int side = LEFT; side <= DOWN; side++) {
        if (count_touching(sliver, &WHOLE, side, fluid->width) <= max)
            continue;
        const cell step = step_toward(side);
        cell_region other, ignored;
        KERNEL(sl_split_square)(fluid, (cell){at.x + step.x, at.y + step.y}, &other, &ignored);
        const int32_t count = count_touching(sliver, &other, side, fluid->width);
        if (count > max) {
            best = step;
            max = count;
        }
    }
    return best;
}
