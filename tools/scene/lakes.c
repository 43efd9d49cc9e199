// Lakes are sets of runs, joined as they meet. One that meets a dry run would spill there, so it joins the
// dry set and rises no further anywhere.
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

static uint32_t root_of(flood *flood, uint32_t id)
{
    lake *lakes = flood->lakes;
    while (lakes[id].parent != id)
        id = lakes[id].parent = lakes[lakes[id].parent].parent;
    return id;
}

// Unlike fillings would mix or react, so both stop where they meet.
static void join(flood *flood, uint32_t a, uint32_t b)
{
    lake *first = &flood->lakes[root_of(flood, a)], *second = &flood->lakes[root_of(flood, b)];
    if (first->material != second->material)
        first->parent = DRY;
    else if (second->top > first->top)
        first->top = second->top;
    second->parent = first->parent;
}

static bool add_lake(flood *flood, filling filling, int32_t y)
{
    if (!reserve_items(flood->doc, &flood->lakes, &flood->lake_capacity, flood->lake_count + 1, sizeof(lake)))
        return false;
    const uint32_t id = (uint32_t)flood->lake_count++;
    flood->lakes[id] = (lake){filling.material == SILT_AIR ? DRY : id, y - filling.depth, filling.material};
    return true;
}

static bool start(flood *flood, int32_t width)
{
    flood->runs = calloc((size_t)width / 2 + 1, sizeof(open_run));
    flood->runs_below = calloc((size_t)width / 2 + 1, sizeof(open_run));
    return flood->runs && flood->runs_below ? add_lake(flood, (filling){SILT_AIR, 0}, 0)
                                            : DOCUMENT_FAIL(flood->doc, 0, "out of memory");
}

static void list_runs(flood *flood, const silt_pixel *row, int32_t width)
{
    open_run *spare = flood->runs_below;
    flood->runs_below = flood->runs;
    flood->below_count = flood->run_count;
    flood->runs = spare;
    flood->run_count = 0;
    for (int32_t x = 0; x < width; x++) {
        const int32_t from = x;
        while (x < width && row[x].material == SILT_AIR)
            x++;
        if (x > from)
            flood->runs[flood->run_count++] = (open_run){.from = from, .to = x};
    }
}

bool flood_row(flood *flood, const silt_pixel *row, int32_t width, int32_t y)
{
    if (!flood->lakes && !start(flood, width))
        return false;
    list_runs(flood, row, width);
    const open_run *first = flood->runs_below, *end = first + flood->below_count;
    for (open_run *run = flood->runs; run < flood->runs + flood->run_count; run++) {
        while (first < end && first->to <= run->from)
            first++;
        const bool is_bottom = first == end || first->from >= run->to;
        run->lake = is_bottom ? (uint32_t)flood->lake_count : first->lake;
        if (is_bottom && !add_lake(flood, flood->choose(flood->context, run->from, y), y))
            return false;
        for (const open_run *below = first; below < end && below->from < run->to; below++)
            join(flood, run->lake, below->lake);
    }
    for (open_run *run = flood->runs; run < flood->runs + flood->run_count; run++) {
        if (y < flood->lakes[root_of(flood, run->lake)].top)
            join(flood, DRY, run->lake);
        run->material = flood->lakes[root_of(flood, run->lake)].material;
    }
    return true;
}

void flood_free(flood *flood)
{
    free(flood->lakes);
    free(flood->runs);
    free(flood->runs_below);
}
