// A set of bodies, sorted so that neighbours in space are neighbours in memory.
//
// Radii are grouped into levels, so that one boulder does not coarsen the grid for 100,000 pebbles. Each
// level is cut into upright columns, a little wider than its largest body, and the bodies are sorted by
// level, column and y. Only columns that hold a body exist, so the grid is as sparse as the bodies, and needs
// no hashing.
//
// After a full sort, the order depends on nothing but the bodies themselves. Only the awake set gets one in
// every step.
//
// Otherwise a change must not cost as much as the whole set. Removed bodies stay behind, marked BODY_REMOVED.
// New ones wait in a short unsorted tail, which then becomes a tier: a sorted run with levels of its own.
// Tiers of similar size are merged, as in a log-structured merge tree. A search needs to know nothing of
// them, and simply goes through all the levels. But the order in which it meets bodies depends on the set's
// history, so no result may depend on that order.
#pragma once

#include "base/maths.h"
#include "base/sort.h"
#include "jobs/jobs.h"

#include <silt/body.h>

#include <stdalign.h>

enum {
    BODY_REMOVED = 1,
    BODY_KINEMATIC = 2,
    BODY_HAS_FORCES = 4, // it has damping, a force or a gravity scale, so its cold data must be read
    BODY_IN_SOLVER = 8,  // only during a step
    BODY_SENSOR = 16,
    BODY_WALKER = 32,
    BODY_GROUNDED = 64, // a walker that began the last step standing on the terrain
    BODY_PROJECTILE = 128,
    BODY_AFLOAT = 256,      // its force for the next step holds the buoyancy of pixel liquid
    BODY_REPORTS_SHIFT = 9, // the SILT_REPORT_ bits follow
    BODY_ASKS_FOR_HITS = SILT_REPORT_HITS << BODY_REPORTS_SHIFT,
    BODY_REPORTS_TOUCHES = SILT_REPORT_TOUCHES << BODY_REPORTS_SHIFT,
    BODY_REPORTS_HITS =
        BODY_ASKS_FOR_HITS | BODY_REPORTS_TOUCHES, // a bounce is a touch: see actors/touches.c
    BODY_REPORTS_LIQUID = SILT_REPORT_LIQUID << BODY_REPORTS_SHIFT,
    BODY_REPORTS_END = SILT_REPORT_END << BODY_REPORTS_SHIFT,
    BODY_RESISTED = 0x8000, // it has a resistance; only during a step
    BODY_SHAPE = 0x2000,    // it is made of pixels, and its radius reaches the furthest of them
    BODY_STRUCK = 0x4000,   // only during a step: an impact has changed its motion

    REPORT_BITS = SILT_REPORT_ALL | SILT_REPORT_TOUCHES,
    BODY_HAS_DETECTOR =
        BODY_SENSOR | BODY_REPORTS_LIQUID | BODY_REPORTS_TOUCHES, // it has an entry in the table of detectors
    BODY_INTANGIBLE = BODY_SENSOR | BODY_PROJECTILE               // it takes up no room
};

// Where the record of a body's impacts in this step is kept. See impacts/impact_state.h.
typedef struct struck_link {
    uint32_t strip, index;
} struck_link;

// The data of a body that every step reads. It fits one cache line, which the sort moves whole.
typedef struct body {
    alignas(CACHE_LINE) position at;
    vec velocity;
    float spin, angle;
    float radius, inverse_mass;
    union {
        vec moved;          // px: its displacement in the last step
        struck_link struck; // takes its place while the body is marked BODY_STRUCK
    };
    uint32_t slot, category;
    uint32_t first_cached; // where its contacts start in the set's contact cache
    uint8_t cached_count;
    uint8_t still_steps; // for how many steps it has been nearly at rest
    uint16_t flags;
} body;

_Static_assert(sizeof(body) == CACHE_LINE, "a body is one cache line");

// A contact's impulses, kept for warm starting the next step.
typedef struct cached_contact {
    uint32_t partner; // a slot, or TERRAIN_PARTNER and a direction
    float normal, tangent, rolling;
} cached_contact;

#define TERRAIN_PARTNER 0x80000000U
#define RESISTANCE_PARTNER (TERRAIN_PARTNER | 0x100U)

enum {
    RADIUS_CLASSES = 94, // eight for each doubling from SILT_MIN_RADIUS to MAX_SHAPE_RADIUS
    MAX_LEVELS = 8,      // enough for all classes, at CLASSES_PER_LEVEL each
    MAX_TIERS = 8,       // enough for SILT_MAX_BODIES, since each is several times smaller than the last
    GRID_SHIFT = 8,      // the grid's coordinates are in 1/256 px
    GRID_OUTSIDE = 1024, // px: how far beyond the world a body may be
    GRID_Y_SLACK = 2,    // px: a column is sorted by y only to this precision
    GRID_OVERRUN = 48,   // entries that can be read past the ends of the grid's arrays
    COLUMN_BITS = 19     // enough to number the narrowest columns across the largest world
};

#define GRID_UNIT (1.0F / (1 << GRID_SHIFT))

typedef struct level {
    uint32_t first_column, end_column;
    int32_t width;       // of a column, in px
    uint64_t reciprocal; // 2^40 / width, rounded up
    float largest;       // no radius here is greater
} level;

typedef struct column {
    uint32_t key;   // the low COLUMN_BITS count columns from the left, and the rest hold the level
    uint32_t first; // its bodies end where the next column's begin
} column;

// Where a tier begins in each of its set's arrays.
typedef struct tier {
    uint32_t first_body, first_column, first_level;
} tier;

// One block of the parallel sort. See sort.c.
typedef struct sort_piece {
    uint64_t splitter; // the least key that belongs in this piece
    uint32_t end;      // the end of its entries
    span core;         // the entries that stay in this piece
    span incoming;     // the entries that come from other pieces
    uint32_t first_out, column_count;
} sort_piece;

typedef struct body_set {
    ARRAY(body) bodies;
    ARRAY(cached_contact) contact_cache;
    uint32_t sorted;          // the bodies before this index are in the grid
    uint32_t living;          // how many bodies are not marked BODY_REMOVED
    uint32_t reporting;       // how many of those report their hits
    uint32_t touch_reporters; // how many report their touches
    uint32_t shapes;          // how many are shapes
    uint32_t sensors;         // and how many are sensors
    uint32_t class_counts[RADIUS_CLASSES];

    // The grid. The first four arrays repeat fields of the sorted bodies, so that eight can be loaded at
    // once.
    ARRAY(int32_t) x, y;
    ARRAY(float) radius;
    index_array category;
    ARRAY(column) columns; // followed by a sentinel, which ends the last column
    level levels[MAX_TIERS * MAX_LEVELS];
    tier tiers[MAX_TIERS];
    uint32_t level_count, tier_count;

    // Scratch space for the sort. It is reserved in advance, so that sorting cannot fail.
    ARRAY(body) spare;
    ARRAY(uint64_t) keys;
    ARRAY(sort_entry) entries, incoming, scratch;
    ARRAY(sort_piece) pieces;
    uint8_t level_of_class[RADIUS_CLASSES]; // in the last sort, counted from its tier's first level
    bool presorted;                         // see sl_set_presort; adding or removing a body clears it
} body_set;

// Where a body is: which set, and its index there.
typedef uint32_t body_place;

enum {
    PLACE_SET_SHIFT = 28
};

// Rounds a radius up to one of eight classes for each doubling. A float's exponent and the top three bits of
// its mantissa count exactly those classes.
static inline uint32_t radius_class(float radius)
{
    const uint32_t dropped_bits = 20;
    const union {
        float value;
        uint32_t bits;
    } given = {radius}, smallest = {SILT_MIN_RADIUS};
    return (given.bits - smallest.bits + (1U << dropped_bits) - 1) >> dropped_bits;
}

// Two bodies get no contact if the gap between them is more than CONTACT_MARGIN px plus a fraction of their
// radii. The margin grows with size so that a boulder has contacts with pebbles before it reaches them.
#define CONTACT_MARGIN 0.5F
#define CONTACT_MARGIN_PER_RADIUS (1.0F / 32)

static inline float contact_reach(float radius_sum)
{
    return radius_sum * (1 + CONTACT_MARGIN_PER_RADIUS) + CONTACT_MARGIN;
}

static inline cell grid_point(position at)
{
    return (cell){(int32_t)(at.x >> (32 - GRID_SHIFT)), (int32_t)(at.y >> (32 - GRID_SHIFT))};
}

// Counts the columns to the left of the pixel column `x`, in a level that has this reciprocal.
static inline uint32_t column_number(uint64_t reciprocal, int32_t x)
{
    const uint64_t from_left = (uint64_t)clamp_i(x + GRID_OUTSIDE, 0, SILT_MAX_WORLD_SIZE + 2 * GRID_OUTSIDE);
    return (uint32_t)(from_left * reciprocal >> 40);
}

// Returns the key of the column that holds the pixel column `x`.
static inline uint32_t column_key(const body_set *set, uint32_t level, int32_t x)
{
    return level << COLUMN_BITS | column_number(set->levels[level].reciprocal, x);
}

static inline int32_t column_left(const body_set *set, column column)
{
    const int32_t number = (int32_t)(column.key & ((1U << COLUMN_BITS) - 1));
    return number * set->levels[column.key >> COLUMN_BITS].width - GRID_OUTSIDE;
}

// Searches a range of rising `ys` for the first that is not less than `y`. The index that it returns may be
// up to `slop` places too early.
static inline uint32_t seek_y(const int32_t *ys, span stretch, int32_t y, uint32_t slop)
{
    enum {
        WAYS = 8 // the loads of a wide step do not wait for each other, as those of three binary steps would
    };
    uint32_t first = stretch.first, count = stretch.end - first;
    while (count > 2 * WAYS) {
        const uint32_t stride = count / WAYS;
        uint32_t passed = 0;
        for (uint32_t way = 1; way < WAYS; way++)
            passed += ys[first + way * stride - 1] < y;
        first += passed * stride;
        count -= (WAYS - 1) * stride;
    }
    for (; count > slop; count -= count / 2)
        first += only_if(ys[first + count / 2 - 1] < y, count / 2);
    return first;
}

// Returns the columns of a level that hold centres from pixel `x0` to pixel `x1`, both included.
span sl_set_columns(const body_set *set, uint32_t level, int32_t x0, int32_t x1);

// Returns an index in a column such that every body before it is above `y`, which is in grid units.
uint32_t sl_set_seek(const body_set *set, uint32_t column, int32_t y);

// Takes one body that a search has found. Returns false to end the search.
typedef bool body_visitor(void *context, const body *body);

// Makes room for `count` bodies in all, and for sorting them.
bool sl_set_reserve(body_set *set, heap *heap, uint32_t count);
// Gives back the memory beyond what sl_set_reserve takes for `count` bodies.
void sl_set_shrink(body_set *set, heap *heap, uint32_t count);
void sl_set_free(body_set *set, heap *heap);

// Makes room for `extra` more cached contacts. When the cache is full, it drops those of removed bodies.
// Returns false if memory runs out.
bool sl_set_reserve_contacts(body_set *set, heap *heap, uint32_t extra);

// Returns the new body's index. There must be room for it.
uint32_t sl_set_append(body_set *set, const body *body);
void sl_set_remove(body_set *set, uint32_t index);

static inline bool set_is_sorted(const body_set *set)
{
    return set->sorted == set->bodies.count && set->living == set->bodies.count && set->tier_count <= 1;
}

// Returns how many of a set's bodies cost about as much as `circles` small circles do. It is at least 1.
static inline uint32_t set_equivalent_count(const body_set *set, uint32_t circles)
{
    const uint64_t shape_cost = 5, living = max_u(set->living, 1);
    return max_u((uint32_t)(circles * living / (living + set->shapes * (shape_cost - 1))), 1);
}

// A phase that treats bodies one by one is cut into enough blocks to feed many cores. The limits, in bodies,
// keep a block worth its dispatch and let the sort hold one on the stack.
enum {
    WANTED_PIECES = 256,
    SMALLEST_PIECE = 96,
    LARGEST_PIECE = 1024
};

// Returns how many bodies go in each block of such a phase.
static inline uint32_t set_piece_size(uint32_t count)
{
    return min_u(max_u(count / WANTED_PIECES, SMALLEST_PIECE), LARGEST_PIECE);
}
