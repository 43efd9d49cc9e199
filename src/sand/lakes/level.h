// Levelling: what pressure would do, for liquid that is only pixels.
//
// Every few steps, each lake that has been disturbed moves some pixels from its highest surface to its lowest
// openings. Lighter liquid on top counts by its weight. Each move lowers the liquid's energy, so levelling
// ends.
//
// That trickle finds a level but cannot empty a lake. So wherever a row of the lake ends in the open, well
// under the surface, it also discharges: it grows outward at a speed that follows its depth, fed from the
// top. Each side of a pool is then driven by its own depth, and neither gains on the other.
#pragma once

#include "base/rules.h"
#include "sand/behavior.h"
#include "sand/lakes/mover.h"

// One lake's part in a levelling.
typedef struct leveling {
    const lake *lake;
    span openings, surface; // in its surveyor's sites
    uint32_t work;
} leveling;

typedef struct leveler {
    lake_mover *mover;
    const behaviors *behaviors;
    const step_rules *rules;
    uint32_t period; // steps since the last levelling
    ARRAY(leveling) lakes;
    ARRAY(sort_entry) order, scratch;
} leveler;

void sl_leveler_free(leveler *leveler, heap *heap);

// Levels the lakes in some tiles, and those that they lie on. `period` holds the steps since the last
// levelling, and gets those until the next. False means no memory, in which case some lakes were skipped.
bool sl_level_lakes(leveler *leveler, tile *const *tiles, uint32_t count, uint32_t *period);
