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

typedef struct survey {
    terrain *terrain;
    box inside;
    ARRAY(run) runs;
} survey;

static run *root_of(const survey *survey, uint32_t index)
{
    run *runs = survey->runs.at;
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return &runs[index];
}

static void join(const survey *survey, uint32_t first, uint32_t second)
{
    run *a = root_of(survey, first), *b = root_of(survey, second);
    if (a == b)
        return;
    if (b < a)
        SWAP(a, b);
    a->size = max_u(a->size, b->size) == ANCHORED ? ANCHORED : a->size + b->size;
    b->parent = a->parent;
}

// It looks one pixel beyond the box, and what it finds there is anchored.
static bool list_row(survey *survey, int32_t y)
{
    const terrain *terrain = survey->terrain;
    const uint32_t first = survey->runs.count;
    for (int32_t x = survey->inside.x0 - 1; x <= survey->inside.x1; x += 64) {
        uint64_t bits = terrain_bits(terrain, MASK_SOLID, x, y) & ~terrain_bits(terrain, MASK_LOOSE, x, y) &
                        bit_span(0, survey->inside.x1 + 1 - x);
        while (bits) {
            const uint64_t piece = bits & ~(bits + bit(lowest_bit(bits)));
            const uint32_t count = survey->runs.count;
            const int32_t x0 = x + lowest_bit(piece);
            if ((count == first || survey->runs.at[count - 1].x1 != x0) &&
                !ARRAY_PUSH(terrain->heap, survey->runs, (run){.x0 = x0, .y = y, .parent = count}))
                return false;
            run *last = &survey->runs.at[survey->runs.count - 1];
            last->x1 = x + highest_bit(piece) + 1;
            const bool within = box_contains(survey->inside, (box){last->x0, y, last->x1, y + 1});
            last->size = within ? (uint32_t)(last->x1 - last->x0) : ANCHORED;
            bits ^= piece;
        }
    }
    return true;
}

static bool label(survey *survey)
{
    span above = {0, 0};
    for (int32_t y = survey->inside.y0 - 1; y <= survey->inside.y1; y++) {
        if (!list_row(survey, y))
            return false;
        const run *runs = survey->runs.at;
        for (uint32_t a = above.first, b = above.end; a < above.end && b < survey->runs.count;) {
            if (runs[a].x0 <= runs[b].x1 && runs[b].x0 <= runs[a].x1)
                join(survey, a, b);
            if (runs[a].x1 < runs[b].x1)
                a++;
            else
                b++;
        }
        above = (span){above.end, survey->runs.count};
    }
    return true;
}

static bool anchor_if_indestructible(terrain *terrain, run *island, cell at)
{
    if (!(terrain_pixel(terrain, at).packed_color & PACKED_DESTRUCTIBLE))
        island->size = ANCHORED;
    return true;
}

static bool own(terrain *terrain, run *island, cell at)
{
    (void)island;
    return sl_terrain_make_writable(terrain, at);
}

static bool erase(terrain *terrain, run *island, cell at)
{
    (void)island;
    return sl_terrain_set(terrain, at, (pixel){0, SILT_AIR});
}

// Visits the pixels of the islands under `size`, until the visitor gives false.
static bool visit_small(const survey *survey, uint32_t size, bool (*visit)(terrain *, run *island, cell at))
{
    for (uint32_t i = 0; i < survey->runs.count; i++) {
        run *island = root_of(survey, i);
        const run *own = &survey->runs.at[i];
        for (int32_t x = own->x0; x < own->x1 && island->size < size; x++)
            if (!visit(survey->terrain, island, (cell){x, own->y}))
                return false;
    }
    return true;
}

silt_status sl_terrain_remove_islands(terrain *terrain, box inside, uint32_t size, uint32_t *removed)
{
    survey survey = {.terrain = terrain, .inside = inside};
    const bool done = label(&survey) && visit_small(&survey, size, anchor_if_indestructible) &&
                      visit_small(&survey, size, own) && visit_small(&survey, size, erase);
    for (uint32_t i = 0; done && i < survey.runs.count; i++)
        if (survey.runs.at[i].parent == i && survey.runs.at[i].size < size)
            *removed += survey.runs.at[i].size;
    ARRAY_FREE(terrain->heap, survey.runs);
    return done ? SILT_OK : FAIL_MEMORY();
}
