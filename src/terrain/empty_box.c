#include "terrain/empty_box.h"

// These size the box that is tried after a miss. It is longest downward, where the next circles will be.
enum {
    LONGEST_EXTENSION = 1024, // px downward at the first try; a longer box reads too many summaries
    EXTENSION_DIVISOR = 8,    // each further try is this much shorter, so there are three tries at most
    SHORTEST_EXTENSION = 2 * SUBCELL // px; the summaries are too coarse for a shorter one to gain anything
};

static bool is_clear(const terrain *terrain, box pixels)
{
    return !sl_terrain_may_have(terrain, 1 << MASK_SOLID | 1 << MASK_LOOSE, pixels);
}

bool sl_terrain_find_empty_box(empty_box_cache *empty_box, const terrain *terrain, box pixels)
{
    if (!box_contains(terrain->bounds, pixels) || !is_clear(terrain, pixels))
        return false;
    empty_box->known = pixels;
    for (int32_t length = LONGEST_EXTENSION; length >= SHORTEST_EXTENSION; length /= EXTENSION_DIVISOR) {
        const box longer = box_intersect(terrain->bounds, (box){pixels.x0 - 2 * SUBCELL, pixels.y0 - SUBCELL,
                                                                pixels.x1 + 2 * SUBCELL, pixels.y1 + length});
        if (is_clear(terrain, longer)) {
            empty_box->known = longer;
            break;
        }
    }
    return true;
}
