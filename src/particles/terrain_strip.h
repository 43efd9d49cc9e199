// Copying a strip of the terrain's masks into consecutive words.
#pragma once

#include "terrain/read.h"

// Adds a tile's rows of one mask to the `columns` of a strip, which starts `x` px right of the tile's.
static inline void add_mask_rows(uint64_t *restrict rows, const uint64_t *restrict mask, int32_t count,
                                 int32_t x, uint64_t columns)
{
    const int32_t right = max_i(x, 0), left = max_i(-x, 0);
    for (int32_t i = 0; i < count; i++)
        rows[i] |= mask[i] >> right << left & columns;
}

// Fills a word for each row of `area`, which is at most 64 px wide. A bit is set if its pixel is solid, is in
// the mask `other`, or lies outside the box `open`.
static inline void read_strip(const terrain *terrain, box area, mask_kind other, box open, uint64_t *rows)
{
    const uint64_t columns = bit_span(0, area.x1 - area.x0),
                   outside = columns & ~bit_span(open.x0 - area.x0, open.x1 - area.x0);
    for (int32_t y = area.y0; y < area.y1; y++)
        rows[y - area.y0] = y < open.y0 || y >= open.y1 ? columns : outside;
    const box tiles = tiles_of(area);
    for (int32_t y = tiles.y0; y < tiles.y1; y++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            const page *page = terrain_page(terrain, x, y);
            const box part = box_in_tile(area, (cell){x, y});
            const uint64_t subcells = subcells_touching(part);
            const mask_kind masks[] = {MASK_SOLID, other};
            for (size_t i = 0; i < COUNT_OF(masks); i++)
                if (page->summary[masks[i]] & subcells)
                    add_mask_rows(&rows[y * TILE + part.y0 - area.y0], &page->masks[masks[i]][part.y0],
                                  part.y1 - part.y0, area.x0 - x * TILE, columns);
        }
    }
}
