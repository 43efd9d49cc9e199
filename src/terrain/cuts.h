// The log of the tiles whose ground has changed since the last search for pieces that are cut loose.
//
// Ground is every pixel that supports bodies and is not powder. A writer notes a tile before it changes it,
// so what the tile had then and lacks now is what was removed.
#pragma once

#include "terrain/read.h"

static inline uint64_t page_ground(const page *page, int32_t y)
{
    return page->masks[MASK_SOLID][y] & ~page->masks[MASK_LOOSE][y];
}

static inline bool is_ground(const materials *materials, pixel value)
{
    return value.packed_color & PACKED_SOLID && materials->kinds[value.material] == SILT_KIND_SOLID;
}

static inline bool terrain_logs_cuts(const terrain *terrain)
{
    return terrain->cuts.enabled && *terrain->cuts.enabled;
}

// Notes a tile that may be about to lose ground. It does nothing if the log is off. False means no memory.
bool sl_cuts_note_tile(terrain *terrain, cell tile);

// The same for a reaction, which may also be about to make ground of the pixels that `made` has bits for.
bool sl_cuts_note_reaction(terrain *terrain, cell tile, const uint64_t made[TILE]);

// The same for a reaction that is about to write one pixel.
bool sl_cuts_note_product(terrain *terrain, cell at, pixel product);

// Copies the entries for a box of tiles from another terrain's log, moved by `shift` tiles, to places whose
// pixels are then replaced. False means no memory.
bool sl_cuts_copy(terrain *to, const terrain *from, box tiles, cell shift);

// Drops those of the first `end` entries that lie in a box of tiles.
void sl_cuts_forget(terrain *terrain, box tiles, uint32_t end);

// Drops all but the first `count` entries.
void sl_cuts_truncate(terrain *terrain, uint32_t count);
