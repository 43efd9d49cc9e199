// A lake is a set of runs of air in a union-find structure, and lakes merge where they meet. A lake that
// meets a dry run would spill there, so it merges with the dry set and stops rising.
#include "scene/lakes.h"

#include <stdlib.h>

enum {
    DRY = 0
};

typedef struct lake {
    uint32_t parent;
    int32_t top; // the highest row that it may fill
    uint8_t material;
} lake;

static uint32_t root_of(lake_filler *filler, uint32_t id)
{
    lake *lakes = filler->lakes;
    while (lakes[id].parent != id) {
        lakes[id].parent = lakes[lakes[id].parent].parent; // path halving
        id = lakes[id].parent;
    }
    return id;
}

// Lakes of different materials would mix or react, so both stop rising where they meet.
static void merge(lake_filler *filler, uint32_t a, uint32_t b)
{
    lake *first = &filler->lakes[root_of(filler, a)], *second = &filler->lakes[root_of(filler, b)];
    if (first->material != second->material)
        first->parent = DRY;
    else if (second->top > first->top)
        first->top = second->top;
    second->parent = first->parent;
}

static bool add_lake(lake_filler *filler, lake_fill fill, int32_t y)
{
    if (!reserve_items(filler->doc, &filler->lakes, &filler->lake_capacity, filler->lake_count + 1,
                       sizeof(lake)))
        return false;
    const uint32_t id = (uint32_t)filler->lake_count++;
    filler->lakes[id] = (lake){fill.material == SILT_AIR ? DRY : id, y - fill.depth, fill.material};
    return true;
}

static bool allocate_runs(lake_filler *filler, int32_t width)
{
    filler->runs = calloc((size_t)width / 2 + 1, sizeof(open_run));
    filler->runs_below = calloc((size_t)width / 2 + 1, sizeof(open_run));
    return filler->runs && filler->runs_below ? add_lake(filler, (lake_fill){SILT_AIR, 0}, 0)
                                              : DOCUMENT_FAIL(filler->doc, 0, "out of memory");
}

static void list_runs(lake_filler *filler, const silt_pixel *row, int32_t width)
{
    open_run *spare = filler->runs_below;
    filler->runs_below = filler->runs;
    filler->below_count = filler->run_count;
    filler->runs = spare;
    filler->run_count = 0;
    for (int32_t x = 0; x < width; x++) {
        const int32_t from = x;
        while (x < width && row[x].material == SILT_AIR)
            x++;
        if (x > from)
            filler->runs[filler->run_count++] = (open_run){.from = from, .to = x};
    }
}

bool lake_filler_add_row(lake_filler *filler, const silt_pixel *row, int32_t width, int32_t y)
{
    if (!filler->lakes && !allocate_runs(filler, width))
        return false;
    list_runs(filler, row, width);
    const open_run *first = filler->runs_below, *end = first + filler->below_count;
    for (open_run *run = filler->runs; run < filler->runs + filler->run_count; run++) {
        while (first < end && first->to <= run->from)
            first++;
        const bool is_bottom = first == end || first->from >= run->to;
        run->lake = is_bottom ? (uint32_t)filler->lake_count : first->lake;
        if (is_bottom && !add_lake(filler, filler->choose(filler->context, run->from, y), y))
            return false;
        for (const open_run *below = first; below < end && below->from < run->to; below++)
            merge(filler, run->lake, below->lake);
    }
    for (open_run *run = filler->runs; run < filler->runs + filler->run_count; run++) {
        if (y < filler->lakes[root_of(filler, run->lake)].top)
            merge(filler, DRY, run->lake);
        run->material = filler->lakes[root_of(filler, run->lake)].material;
    }
    return true;
}

void lake_filler_free(lake_filler *filler)
{
    free(filler->lakes);
    free(filler->runs);
    free(filler->runs_below);
}
