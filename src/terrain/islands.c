// Removing small islands. The solid runs of each row are joined to those above by union-find, so the cost
// follows the length of the ground's outline and not its area.
#include "terrain/islands.h"

#include "base/error.h"
#include "terrain/write.h"

#define ANCHORED UINT32_MAX // in place of a size: the island stays

typedef struct run {
    int32_t x0, x1, y;
    uint32_t parent; // an earlier run, or itself
    uint32_t size;   // of the island, if this run is its first
} run;

typedef struct labeling {
    terrain *terrain;
    box inside;
    ARRAY(run) runs;
} labeling;

static run *root_of(const labeling *labeling, uint32_t index)
{
    run *runs = labeling->runs.at;
    while (runs[index].parent != index) {
        runs[index].parent = runs[runs[index].parent].parent; // path halving
        index = runs[index].parent;
    }
    return &runs[index];
}

static void unite(const labeling *labeling, uint32_t first, uint32_t second)
{
    run *a = root_of(labeling, first), *b = root_of(labeling, second);
    if (a == b)
        return;
    if (b < a)
        SWAP(a, b);
    a->size = max_u(a->size, b->size) == ANCHORED ? ANCHORED : a->size + b->size;
    b->parent = a->parent;
}

// Appends the solid runs of one row. The scan goes one pixel beyond the box, and a run that reaches there is
// anchored.
static bool list_runs_in_row(labeling *labeling, int32_t y)
{
    const terrain *terrain = labeling->terrain;
    const uint32_t first = labeling->runs.count;
    for (int32_t x = labeling->inside.x0 - 1; x <= labeling->inside.x1; x += 64) {
        uint64_t bits = terrain_bits(terrain, MASK_SOLID, x, y) & ~terrain_bits(terrain, MASK_LOOSE, x, y) &
                        bit_span(0, labeling->inside.x1 + 1 - x);
        while (bits) {
            const uint64_t piece = lowest_bit_run(bits);
            const uint32_t count = labeling->runs.count;
            const int32_t x0 = x + lowest_bit(piece);
            if ((count == first || labeling->runs.at[count - 1].x1 != x0) &&
                !ARRAY_PUSH(terrain->heap, labeling->runs, (run){.x0 = x0, .y = y, .parent = count}))
                return false;
            run *last = &labeling->runs.at[labeling->runs.count - 1];
            last->x1 = x + highest_bit(piece) + 1;
            const bool within = box_contains(labeling->inside, (box){last->x0, y, last->x1, y + 1});
            last->size = within ? (uint32_t)(last->x1 - last->x0) : ANCHORED;
            bits ^= piece;
        }
    }
    return true;
}

static bool label_runs(labeling *labeling)
{
    span above = {0, 0};
    for (int32_t y = labeling->inside.y0 - 1; y <= labeling->inside.y1; y++) {
        if (!list_runs_in_row(labeling, y))
            return false;
        const run *runs = labeling->runs.at;
        for (uint32_t a = above.first, b = above.end; a < above.end && b < labeling->runs.count;) {
            if (runs[a].x0 <= runs[b].x1 && runs[b].x0 <= runs[a].x1)
                unite(labeling, a, b);
            if (runs[a].x1 < runs[b].x1)
                a++;
            else
                b++;
        }
        above = (span){above.end, labeling->runs.count};
    }
    return true;
}

static bool anchor_if_indestructible(terrain *terrain, run *island, cell at)
{
    if (!(terrain_pixel(terrain, at).packed_color & PACKED_DESTRUCTIBLE))
        island->size = ANCHORED;
    return true;
}

static bool make_writable(terrain *terrain, run *island, cell at)
{
    (void)island;
    return sl_terrain_make_writable(terrain, at);
}

static bool erase(terrain *terrain, run *island, cell at)
{
    (void)island;
    return sl_terrain_set(terrain, at, (pixel){0, SILT_AIR});
}

// Visits the pixels of the islands under `size`, until the visitor returns false.
static bool visit_small(const labeling *labeling, uint32_t size,
                        bool (*visit)(terrain *, run *island, cell at))
{
    for (uint32_t i = 0; i < labeling->runs.count; i++) {
        run *island = root_of(labeling, i);
        const run *current = &labeling->runs.at[i];
        for (int32_t x = current->x0; x < current->x1 && island->size < size; x++)
            if (!visit(labeling->terrain, island, (cell){x, current->y}))
                return false;
    }
    return true;
}

silt_status sl_terrain_remove_islands(terrain *terrain, box inside, uint32_t size, uint32_t *removed)
{
    labeling labeling = {.terrain = terrain, .inside = inside};
    const bool done = label_runs(&labeling) && visit_small(&labeling, size, anchor_if_indestructible) &&
                      visit_small(&labeling, size, make_writable) && visit_small(&labeling, size, erase);
    for (uint32_t i = 0; done && i < labeling.runs.count; i++)
        if (labeling.runs.at[i].parent == i && labeling.runs.at[i].size < size)
            *removed += labeling.runs.at[i].size;
    ARRAY_FREE(terrain->heap, labeling.runs);
    return done ? SILT_OK : FAIL_MEMORY();
}
