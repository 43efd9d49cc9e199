// A set of bodies, sorted so that neighbours in space are neighbours in memory.
//
// Radii are grouped into levels, so that one boulder does not coarsen the grid for 100,000 pebbles. Each
// level is cut into upright columns, a little wider than its largest body, and the bodies are sorted by
// level, column and y. Only columns that hold a body exist, so the grid is as sparse as the bodies, and needs
// no hashing.
//
// The order depends on nothing but the bodies themselves, so it is the same after any history of edits.
//
// Between sorts, new bodies wait in an unsorted tail, and removed ones stay behind, marked as gone.
#pragma once

#include "base/maths.h"
#include "base/sort.h"
#include "jobs/jobs.h"

#include <silt/body.h>

#include <stdalign.h>

enum {
    BODY_REMOVED = 1,
    BODY_KINEMATIC = 2,
    BODY_HAS_FORCES = 4, // it has damping, a force or a gravity scale, so its traits must be read
    BODY_IN_SOLVER = 8,  // only during a step
    BODY_SENSOR = 16,
    BODY_WALKER = 32,
    BODY_GROUNDED = 64, // a walker that began the last step standing on the terrain
    BODY_PROJECTILE = 128,
    BODY_AFLOAT = 256,      // its force for the next step holds the buoyancy of pixel liquid
    BODY_REPORTS_SHIFT = 9, // the SILT_REPORT_ bits follow
    BODY_REPORTS_HITS = SILT_REPORT_HITS << BODY_REPORTS_SHIFT,
    BODY_REPORTS_LIQUID = SILT_REPORT_LIQUID << BODY_REPORTS_SHIFT,
    BODY_REPORTS_END = SILT_REPORT_END << BODY_REPORTS_SHIFT,

    BODY_HAS_DETECTOR = BODY_SENSOR | BODY_REPORTS_LIQUID, // it has a watcher
    BODY_INTANGIBLE = BODY_SENSOR | BODY_PROJECTILE        // it takes up no room
};

// All that a step needs of most bodies, in the one cache line that the sort moves.
typedef struct body {
    alignas(CACHE_LINE) position at;
    vec velocity;
    float spin, angle;
    float radius, inverse_mass;
    vec moved; // in the last step
    uint32_t slot, category;
    uint32_t first_cached;
    uint8_t cached_count;
    uint8_t still_steps;
    uint16_t flags;
} body;

_Static_assert(sizeof(body) == CACHE_LINE, "a body is one cache line");

// A contact's impulses, remembered for warm starting.
typedef struct cached_contact {
    uint32_t partner; // a slot, or TERRAIN_PARTNER and a direction
    float normal, tangent, rolling;
} cached_contact;

#define TERRAIN_PARTNER 0x80000000U

enum {
    RADIUS_CLASSES = 81, // eight for each doubling from SILT_MIN_RADIUS to SILT_MAX_RADIUS
    MAX_LEVELS = 8,
    GRID_SHIFT = 8,      // the grid's coordinates are in 1/256 px
    GRID_OUTSIDE = 1024, // px: how far beyond the world a body may be
    GRID_Y_SLACK = 2,    // px: a column is sorted by y only to this precision
    GRID_OVERRUN = 48,   // entries that can be read past the ends of the grid's arrays
    COLUMN_BITS = 19
};

#define GRID_UNIT (1.0F / (1 << GRID_SHIFT))

typedef struct level {
    uint32_t first_column, end_column;
    int32_t width;       // of a column, in px
    uint64_t reciprocal; // 2^40 / width, rounded up
    float largest;       // no radius here is greater
} level;

typedef struct column {
    uint32_t key;   // its level, then COLUMN_BITS of its number from the left
    uint32_t first; // its bodies end where the next column's begin
} column;

typedef struct sort_piece sort_piece;

typedef struct body_set {
    ARRAY(body) bodies;
    ARRAY(cached_contact) contact_cache;
    uint32_t sorted; // the bodies before this index are in the grid
    uint32_t living;
    uint32_t reporting; // of those, how many report their hits
    uint32_t class_counts[RADIUS_CLASSES];

    // The grid.
    ARRAY(int32_t) x, y;
    ARRAY(float) radius;
    index_array category;
    ARRAY(column) columns; // and one more, to end the last
    level levels[MAX_LEVELS];
    uint32_t level_count;
    uint8_t level_of_class[RADIUS_CLASSES];

    // For the sort, reserved in advance so that it cannot fail.
    ARRAY(body) spare;
    ARRAY(uint64_t) keys;
    ARRAY(sort_entry) entries, arrivals, scratch;
    ARRAY(sort_piece) pieces;
} body_set;

// Where a body is: which set, and its index there.
typedef uint32_t body_place;

enum {
    PLACE_SET_SHIFT = 28
};

static inline uint32_t radius_class(float radius)
{
    const union {
        float value;
        uint32_t bits;
    } pun = {radius}, min = {0.5F};
    return (pun.bits - min.bits + 0xfffff) >> 20;
}

// Two bodies further apart than this, edge to edge, get no contact. It grows with their size, so that a
// boulder meets pebbles before it is upon them.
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

// The key of the column that holds the pixel `x`.
static inline uint32_t column_key(const body_set *set, uint32_t level, int32_t x)
{
    const uint64_t from_left = (uint64_t)clamp_i(x + GRID_OUTSIDE, 0, SILT_MAX_WORLD_SIZE + 2 * GRID_OUTSIDE);
    return level << COLUMN_BITS | (uint32_t)(from_left * set->levels[level].reciprocal >> 40);
}

static inline int32_t column_left(const body_set *set, column column)
{
    const int32_t number = (int32_t)(column.key & ((1U << COLUMN_BITS) - 1));
    return number * set->levels[column.key >> COLUMN_BITS].width - GRID_OUTSIDE;
}

// Where in a stretch of rising `ys` the first is that is not less than `y`, or up to `slop` places before
// that.
static inline uint32_t seek_y(const int32_t *ys, span stretch, int32_t y, uint32_t slop)
{
    uint32_t first = stretch.first;
    for (uint32_t count = stretch.end - first; count > slop; count -= count / 2)
        first += only_if(ys[first + count / 2 - 1] < y, count / 2);
    return first;
}

// The columns of a level that hold centres from pixel `x0` to pixel `x1`, both included.
span sl_set_columns(const body_set *set, uint32_t level, int32_t x0, int32_t x1);

// An index in a column before which every body is above `y`, in grid units.
uint32_t sl_set_seek(const body_set *set, uint32_t column, int32_t y);

// Visits each living body whose bounding square may touch a box of pixels, until the visitor gives false.
// It passes over those that have any of the flags `skipped`.
typedef bool body_visitor(void *context, const body *body);
bool sl_set_visit(const body_set *set, uint32_t skipped, box pixels, body_visitor *visit, void *context);

// Makes room for `count` bodies in all, and for sorting them.
bool sl_set_reserve(body_set *set, heap *heap, uint32_t count);
void sl_set_free(body_set *set, heap *heap);

// Drops the impulses of bodies that are gone, leaving room for `extra` more.
bool sl_set_compact_contact_cache(body_set *set, heap *heap, uint32_t extra);

// There must be room. Gives the new body's index.
uint32_t sl_set_append(body_set *set, const body *body);
void sl_set_remove(body_set *set, uint32_t index);

static inline bool set_is_sorted(const body_set *set)
{
    return set->sorted == set->bodies.count && set->living == set->bodies.count;
}

// How many bodies go in one block of a phase that treats them one by one.
static inline uint32_t set_piece_size(uint32_t count)
{
    return min_u(max_u(count / 256, 96), 1024);
}

// Sorts the set, drops the bodies that are gone, and records each one's new place, with `tag` for the set.
void sl_set_sort(body_set *set, jobs *jobs, body_place *places, body_place tag);

// For set.c, which reserves them.
struct sort_piece {
    uint64_t splitter; // the least key that belongs here
    uint32_t end;      // of its entries
    span core;         // the entries that stay in this piece
    span arrivals;     // the entries that come from others
    uint32_t first_out, column_count;
};
