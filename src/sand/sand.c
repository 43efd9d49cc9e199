// The sand's life cycle, and the order of the phases of its step.
#include "sand/sand.h"

#include "base/error.h"
#include "sand/fall.h"
#include "sand/flow.h"
#include "sand/pixels.h"
#include "sand/planes.h"
#include "sand/react.h"
#include "sand/tiles.h"
#include "sand/wind.h"
#include "terrain/cuts.h"

silt_status sl_sand_init(sand *sand, terrain *terrain, barrier_source barriers)
{
    sand->terrain = terrain;
    sand->lakes.terrain = terrain;
    sand->mover = (lake_mover){.lakes = &sand->lakes, .source = barriers, .batch.terrain = terrain};
    sand->automaton = sl_alloc_zeroed(terrain->heap, sizeof *sand->automaton);
    if (!sand->automaton)
        return FAIL_MEMORY();
    sand->automaton->sand = sand;
    return SILT_OK;
}

void sl_sand_free(sand *sand)
{
    automaton *automaton = sand->automaton;
    if (!automaton)
        return;
    heap *heap = sand->terrain->heap;
    automaton->opening++;
    automaton->open.count = 0;
    sl_close_tiles(automaton);
    for (uint32_t i = 0; i < automaton->spare.count; i++)
        sl_free(heap, automaton->spare.at[i], sizeof(sand_tile));
    sl_leveler_free(&automaton->leveler, heap);
    sl_mover_free(&sand->mover);
    sl_lakes_free(&sand->lakes);
    ARRAY_FREE(heap, automaton->awake);
    ARRAY_FREE(heap, automaton->open);
    ARRAY_FREE(heap, automaton->attached);
    ARRAY_FREE(heap, automaton->stacks);
    ARRAY_FREE(heap, automaton->spare);
    for (int color = 0; color < CHECKER_PASSES; color++)
        ARRAY_FREE(heap, automaton->pairs[color]);
    ARRAY_FREE(heap, automaton->order);
    ARRAY_FREE(heap, automaton->scratch);
    ARRAY_FREE(heap, automaton->woken);
    ARRAY_FREE(heap, automaton->copies);
    sl_free(heap, automaton, sizeof *automaton);
}

// In Hz. A pixel moves by a whole pixel or not at all, so with very short steps it would move far too fast.
// Pixels therefore move only on ticks, which are a whole number of steps apart and come at no less than this
// rate.
static const float TICK_RATE = 59.9F;

// Decides whether this step is a tick, and how much speed falling pixels gain in it. The gain is kept in
// 16.16 fixed point and paid in whole half pixels, on the same ticks for every pixel.
static void advance_clock(automaton *automaton, const step_rules *rules)
{
    const uint32_t steps = max_u((uint32_t)(1 / (TICK_RATE * rules->seconds)), 1);
    const float seconds = (float)steps * rules->seconds;
    const uint64_t per_tick = (uint64_t)(2 * max_f(rules->gravity.y, 0) * square(seconds) * 65536);
    automaton->rules = *rules;
    automaton->falls = rules->gravity.y > 0;
    automaton->is_tick = rules->step % steps == 0;
    automaton->tick_seconds = seconds;
    automaton->tick = rules->step / steps;
    automaton->speed_gain = (uint32_t)(((automaton->tick * per_tick & 0xffff) + per_tick) >> 16);
}

// The order of the colours varies from step to step, or materials would drift to one side.
static void run_checkerboard(automaton *automaton, const char *name, job_function *function)
{
    for (uint32_t pass = 0; pass < CHECKER_PASSES; pass++) {
        automaton->running = &automaton->pairs[(pass ^ automaton->rules.key >> 8) % CHECKER_PASSES];
        sl_jobs_run(automaton->sand->terrain->jobs, name, function, automaton, automaton->running->count);
    }
}

// Logs the ground that reactions have removed or made. The pages' masks are still those from before them.
static void log_cuts(const automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    for (uint32_t i = 0; i < automaton->open.count && terrain_logs_cuts(terrain); i++) {
        const sand_tile *open = automaton->open.at[i];
        const uint64_t rows = written_rows(open);
        if (!rows)
            continue;
        uint64_t made[TILE] = {0}, changed = 0;
        EACH_BIT (y, rows) {
            const uint64_t ground = open->rows[y].planes[PLANE_SOLID] & ~open->rows[y].planes[PLANE_LOOSE];
            made[y] = ground & ~page_ground(open->tile->page, y);
            changed |= ground ^ page_ground(open->tile->page, y);
        }
        // Without memory the step fails, and what was cut loose stays.
        if (changed)
            (void)sl_cuts_note_reaction(terrain, open->tile->at, made);
    }
}

// Reports a change to the terrain. An awake tile already knows its neighbours and whether they are empty,
// which saves looking them up.
static void note_change(terrain *terrain, const sand_tile *open)
{
    if (!open->awake) {
        sl_terrain_note_change(terrain, open->tile, open->change);
        return;
    }
    const box affected = sl_terrain_mark_change(terrain, open->tile, open->change);
    for (int32_t y = affected.y0; y < affected.y1; y++) {
        for (int32_t x = affected.x0; x < affected.x1; x++) {
            const sand_tile *other = open->neighbors[y - open->tile->at.y + 1][x - open->tile->at.x + 1];
            if (other->filled || other == open) {
                terrain_list_add(terrain, LIST_AWAKE, other->tile);
                other->tile->needs_leveling |= open->change.needs_leveling;
            }
        }
    }
}

static void note_changes(automaton *automaton)
{
    const sand_tiles *open = &automaton->open;
    prefetch_tiles(open);
    for (uint32_t i = 0; i < open->count; i++) {
        __builtin_prefetch(&open->at[i]->tile->next, 1);
        __builtin_prefetch(&open->at[i]->tile->listed, 1);
    }
    for (uint32_t i = 0; i < open->count; i++)
        if (open->at[i]->change.rows)
            note_change(automaton->sand->terrain, open->at[i]);
}

// A tile sleeps once a step has passed in which nothing could happen there, and its liquid is level.
// If it was `leveled`, liquid has moved since the tiles were published.
static void keep_awake(automaton *automaton, bool leveled)
{
    for (uint32_t i = 0; i < automaton->awake.count; i++) {
        const sand_tile *awake = automaton->awake.at[i];
        awake->tile->needs_leveling &=
            leveled ? awake->tile->page->summary[MASK_LIQUID] != 0 : awake->has_liquid;
        if (!automaton->is_tick || awake->stays_awake || awake->tile->needs_leveling)
            terrain_list_add(automaton->sand->terrain, LIST_AWAKE, awake->tile);
    }
}

static const barriers *loaded_barriers(const tile *tile)
{
    const sand_tile *open = sand_tile_of(tile);
    return open && !open->is_sealed ? &open->barriers : NULL;
}

// Levels the lakes in the tiles that ask for it, and sets the time of the next levelling.
static void level_lakes(automaton *automaton)
{
    sand *sand = automaton->sand;
    // The moves disturb tiles again, so all are taken first.
    automaton->woken.count = 0;
    for (uint32_t i = 0; i < automaton->awake.count; i++) {
        tile *tile = automaton->awake.at[i]->tile;
        if (tile->needs_leveling && automaton->falls)
            automaton->woken.at[automaton->woken.count++] = tile;
        tile->needs_leveling = false;
    }
    leveler *leveler = &automaton->leveler;
    leveler->mover = &sand->mover;
    leveler->behaviors = &automaton->behaviors;
    leveler->rules = &automaton->rules;
    sand->mover.known_barriers = loaded_barriers;
    if (!sl_level_lakes(leveler, automaton->woken.at, automaton->woken.count, &sand->leveling_period))
        for (uint32_t i = 0; i < automaton->woken.count; i++)
            automaton->woken.at[i]->needs_leveling = true;
    sand->mover.known_barriers = NULL;
    sand->next_leveling = automaton->rules.step + sand->leveling_period;
}

static bool any_needs_leveling(const automaton *automaton)
{
    for (uint32_t i = 0; i < automaton->awake.count; i++)
        if (automaton->awake.at[i]->has_liquid && automaton->awake.at[i]->tile->needs_leveling)
            return true;
    return false;
}

static void run_on_open_tiles(automaton *automaton, const char *name, job_function *function)
{
    sl_jobs_run(automaton->sand->terrain->jobs, name, function, automaton,
                divide_up(automaton->open.count, OPEN_TILES_PER_BLOCK));
}

// False means no memory, and then the awake tiles stay listed.
static bool prepare_tiles(automaton *automaton)
{
    const jobs *jobs = automaton->sand->terrain->jobs;
    if (!sl_open_tiles(automaton))
        return false;
    sl_close_tiles(automaton);
    run_on_open_tiles(automaton, "sand.load", PICK_KERNEL(jobs, sl_load_tiles));
    if (!sl_own_pages(automaton))
        return false;
    run_on_open_tiles(automaton, "sand.barriers", PICK_KERNEL(jobs, sl_load_barriers));
    return true;
}

void sl_sand_step(sand *sand, const step_rules *rules)
{
    automaton *automaton = sand->automaton;
    terrain *terrain = sand->terrain;
    jobs *jobs = terrain->jobs;
    advance_clock(automaton, rules);
    if (automaton->behaviors.revision != terrain->materials.revision)
        for (uint32_t i = 0; i < automaton->attached.count; i++)
            automaton->attached.at[i]->tile->edited_rows = UINT64_MAX;
    sl_behaviors_update(&automaton->behaviors, &terrain->materials, rules->seconds);
    if (!prepare_tiles(automaton)) {
        automaton->awake.count = 0;
        automaton->any_reactive = false;
        return;
    }
    if (automaton->any_reactive) {
        run_checkerboard(automaton, "sand.react", PICK_KERNEL(jobs, sl_react_pair));
        log_cuts(automaton);
    }
    if (automaton->is_tick) {
        sl_jobs_run(jobs, "sand.fall", PICK_KERNEL(jobs, sl_fall_stack), automaton, automaton->stacks.count);
        sl_blow_pixels(automaton);
    }
    if (automaton->is_tick && automaton->falls)
        run_checkerboard(automaton, "sand.flow", PICK_KERNEL(jobs, sl_flow_pair));
    run_on_open_tiles(automaton, "sand.publish", PICK_KERNEL(jobs, sl_publish_tiles));
    note_changes(automaton);
    const bool levels =
        automaton->is_tick && rules->step >= sand->next_leveling && any_needs_leveling(automaton);
    if (levels)
        level_lakes(automaton);
    keep_awake(automaton, levels);
}

void sl_sand_visit_detonations(const sand *sand, detonation_visitor *visit, void *context)
{
    for (uint32_t i = 0; sand->automaton->any_reactive && i < sand->automaton->awake.count; i++) {
        const sand_tile *tile = sand->automaton->awake.at[i];
        if (tile->blast_radius > 0)
            visit(context, tile->blast, tile->blast_radius, tile->explosive);
    }
}

const behaviors *sl_sand_behaviors(const sand *sand)
{
    return &sand->automaton->behaviors;
}

void sl_sand_visit_reactive_tiles(const sand *sand, void (*visit)(void *context, cell tile), void *context)
{
    for (uint32_t i = 0; sand->automaton->any_reactive && i < sand->automaton->awake.count; i++)
        if (sand->automaton->awake.at[i]->reactive)
            visit(context, sand->automaton->awake.at[i]->tile->at);
}

material_set sl_sand_reactive_materials(const sand *sand, cell tile)
{
    const sand_tile *open = sand_tile_of(terrain_tile(sand->terrain, tile.x, tile.y));
    material_set found = {0};
    EACH_BIT (y, open->reactive_rows) {
        const pixel_row row = pixel_row_of(open, y);
        for (uint64_t rest = open->rows[y].planes[PLANE_REACTIVE]; rest;) {
            const uint32_t material = *material_on(row, lowest_bit(rest));
            material_set_add(&found, material);
            rest &= ~bytes_equal_to(row_materials(row), material);
        }
    }
    return found;
}

uint32_t sl_sand_awake_tiles(const sand *sand)
{
    uint32_t count = 0;
    for (const tile *tile = sand->terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE])
        count += !terrain_is_air(sand->terrain, tile->page);
    return count;
}
