#include "terrain/edit.h"

#include "base/error.h"
#include "terrain/compact.h"
#include "terrain/cuts.h"

#include <string.h>

enum {
    // If an edit covers more tiles than this and the memory budget has no room for them, each tile is packed
    // as soon as it is written. A smaller edit may exceed the budget briefly.
    MAX_TILES_OVER_BUDGET = 64
};

typedef struct tile_edit {
    tile *tile;
    page *replacement; // for the tile's page, unless that is edited in place
    bool uses_pattern, in_place;
    tile_change change;
} tile_edit;

// An edit in progress. It is planned on one thread, applied by the workers, and then published.
typedef struct plan {
    terrain *terrain;
    const edit *edit;
    box bounds;
    page *pattern; // shared by the tiles that are covered alike
    ARRAY(tile_edit) tiles;
    atomic_bool failed;
    bool packs; // each page is packed as soon as it is written
} plan;

static tile_change rewrite_page(const plan *plan, cell at, page *page)
{
    const box local = box_in_tile(plan->bounds, at);
    const int32_t count = local.x1 - local.x0;
    tile_change change = {.needs_leveling = true};
    uint64_t rewritten[TILE] = {0};
    for (int32_t y = local.y0; y < local.y1; y++) {
        pixel row[TILE];
        for (int32_t i = 0; i < count; i++)
            row[i] = pixel_in(page->cells, local.x0 + i, y);
        plan->edit->rewrite(plan->edit->context, (cell){at.x * TILE + local.x0, at.y * TILE + y}, count, row);

        uint64_t written = 0;
        for (int32_t i = 0; i < count; i++) {
            written |= (uint64_t)!pixel_equal(row[i], pixel_in(page->cells, local.x0 + i, y))
                       << (local.x0 + i);
            store_pixel(page->cells, local.x0 + i, y, row[i]);
        }
        if (!written)
            continue;
        rewritten[y] = written;
        change.rows |= bit(y);
        change.columns |= written;
        sl_page_derive_row(page, y, plan->terrain->materials.kinds);
    }
    sl_page_summarize(page);
    change.disturbed = sl_summarize(rewritten);
    return change;
}

static void edit_tile(void *context, uint32_t index)
{
    plan *plan = context;
    tile_edit *job = &plan->tiles.at[index];
    if (job->uses_pattern || plan->failed)
        return;
    if (job->in_place) {
        job->change = rewrite_page(plan, job->tile->at, job->tile->page);
        return;
    }
    // Editing a copy on the stack leaves the replacement untouched, and so not resident, if nothing changes.
    page_block block;
    page scratch = page_from_block(&block);
    sl_page_copy(&scratch, job->tile->page);
    job->change = rewrite_page(plan, job->tile->at, &scratch);
    if (!job->change.rows)
        return;
    if (plan->packs)
        job->replacement = sl_page_create_packed(&plan->terrain->pages, &scratch);
    else
        sl_page_copy(job->replacement, &scratch);
    if (!job->replacement)
        plan->failed = true;
}

static page *share_pattern(plan *plan, cell at)
{
    if (!plan->pattern) {
        plan->pattern = sl_page_create(&plan->terrain->pages);
        if (!plan->pattern)
            return NULL;
        sl_page_copy(plan->pattern, plan->terrain->air);
        if (!rewrite_page(plan, at, plan->pattern).rows) {
            sl_page_release(&plan->terrain->pages, plan->pattern);
            plan->pattern = page_retain(plan->terrain->air);
        }
    }
    return page_retain(plan->pattern);
}

// Allocates what a tile's edit needs, without changing a pixel. The size of a packed page is not known yet,
// so its allocation can still fail later. An edit that packs therefore changes no page in place.
static void plan_tile(plan *plan, cell at)
{
    const box part = box_intersect(plan->bounds, tile_pixels(at));
    const coverage covers = plan->edit->covers ? plan->edit->covers(plan->edit->context, part) : COVERS_SOME;
    if (covers == COVERS_NOTHING || plan->failed)
        return;
    terrain *terrain = plan->terrain;
    tile_edit job = {.tile = sl_terrain_make_tile(terrain, at),
                     .uses_pattern = covers == COVERS_ALL_ALIKE && box_contains(part, tile_pixels(at))};
    if (!job.tile || !ARRAY_RESERVE(terrain->heap, plan->tiles, plan->tiles.count + 1)) {
        plan->failed = true;
        return;
    }
    if (job.uses_pattern)
        job.change = (tile_change){UINT64_MAX, UINT64_MAX, UINT64_MAX, true};
    job.in_place = !job.uses_pattern && !plan->packs && job.tile->page->refs == 1 && job.tile->page->cells;
    if (job.uses_pattern || (!job.in_place && !plan->packs)) {
        job.replacement = job.uses_pattern ? share_pattern(plan, at) : sl_page_create(&terrain->pages);
        plan->failed = !job.replacement;
    }
    plan->tiles.at[plan->tiles.count++] = job;
}

static void plan_stored_tile(void *context, tile *tile)
{
    plan *plan = context;
    if (!terrain_is_air(plan->terrain, tile->page))
        plan_tile(plan, tile->at);
}

static void finish_tile(terrain *terrain, tile_edit *job)
{
    if (!job->change.rows)
        return;
    if (job->replacement)
        SWAP(job->tile->page, job->replacement);
    job->tile->edited_rows |= job->change.rows;
    sl_terrain_note_change(terrain, job->tile, job->change);
    sl_terrain_deduplicate_page(terrain, job->tile);
}

silt_status sl_terrain_edit(terrain *terrain, const edit *edit)
{
    plan plan = {.terrain = terrain, .edit = edit, .bounds = box_intersect(edit->bounds, terrain->bounds)};
    if (box_is_empty(plan.bounds))
        return SILT_OK;
    const box tiles = tiles_of(plan.bounds);
    const int64_t area = (int64_t)(plan.bounds.x1 - plan.bounds.x0) * (plan.bounds.y1 - plan.bounds.y0);
    const uint64_t tile_count = (uint64_t)(tiles.x1 - tiles.x0) * (uint64_t)(tiles.y1 - tiles.y0);
    plan.packs = tile_count > MAX_TILES_OVER_BUDGET && !sl_page_store_has_room(&terrain->pages, tile_count);
    if (edit->only_removes)
        sl_terrain_visit(terrain, tiles, plan_stored_tile, &plan);
    else if (area > SILT_MAX_EDIT_AREA)
        return FAIL(SILT_ERROR_LIMIT, "the edit covers %lld pixels, over the limit of %lld", (long long)area,
                    (long long)SILT_MAX_EDIT_AREA);
    else
        for (int32_t y = tiles.y0; y < tiles.y1 && !plan.failed; y++)
            for (int32_t x = tiles.x0; x < tiles.x1; x++)
                plan_tile(&plan, (cell){x, y});

    const uint32_t logged = terrain->cuts.tiles.count;
    if (terrain_logs_cuts(terrain) && !edit->loads)
        for (uint32_t i = 0; i < plan.tiles.count && !plan.failed; i++)
            plan.failed = !sl_cuts_note_tile(terrain, plan.tiles.at[i].tile->at);
    if (!plan.failed)
        sl_jobs_run(terrain->jobs, "terrain.edit", edit_tile, &plan, plan.tiles.count);
    if (plan.failed)
        sl_cuts_truncate(terrain, logged);
    for (uint32_t i = 0; i < plan.tiles.count; i++) {
        if (!plan.failed)
            finish_tile(terrain, &plan.tiles.at[i]);
        sl_page_release(&terrain->pages, plan.tiles.at[i].replacement);
    }
    sl_page_release(&terrain->pages, plan.pattern);
    ARRAY_FREE(terrain->heap, plan.tiles);
    return plan.failed ? FAIL_MEMORY() : SILT_OK;
}
