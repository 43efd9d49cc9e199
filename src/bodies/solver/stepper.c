// Reserving and freeing the step's working memory.
#include "bodies/solver/stepper.h"

static void free_impacts(impact_state *impacts, heap *heap)
{
    for (uint32_t i = 0; i < impacts->strips.capacity; i++) {
        strip *strip = &impacts->strips.at[i];
        ARRAY_FREE(heap, strip->queue);
        ARRAY_FREE(heap, strip->collisions);
        ARRAY_FREE(heap, strip->struck);
        ARRAY_FREE(heap, strip->fast_paths.groups);
        ARRAY_FREE(heap, strip->fast_paths.buckets);
        ARRAY_FREE(heap, strip->hits);
        ARRAY_FREE(heap, strip->postponed);
        ARRAY_FREE(heap, strip->departed);
    }
    ARRAY_FREE(heap, impacts->strips);
    ARRAY_FREE(heap, impacts->strays);
    ARRAY_FREE(heap, impacts->struck_sleepers);
}

static void free_joints(joint_workspace *joints, heap *heap)
{
    ARRAY_FREE(heap, joints->blocks);
    ARRAY_FREE(heap, joints->clusters);
    ARRAY_FREE(heap, joints->single_rows);
    ARRAY_FREE(heap, joints->direct_rows);
    ARRAY_FREE(heap, joints->equations);
    ARRAY_FREE(heap, joints->nodes);
    ARRAY_FREE(heap, joints->link_nodes);
    ARRAY_FREE(heap, joints->link_blocks);
    ARRAY_FREE(heap, joints->marks);
}

void sl_stepper_free(stepper *stepper, heap *heap)
{
    for (uint32_t i = 0; i < stepper->bands.capacity; i++) {
        band *band = &stepper->bands.at[i];
        ARRAY_FREE(heap, band->cursors);
        ARRAY_FREE(heap, band->contacts);
        ARRAY_FREE(heap, band->spare_contacts);
        sl_shape_workspace_free(&band->shapes, heap);
        ARRAY_FREE(heap, band->batches);
        ARRAY_FREE(heap, band->extras);
        ARRAY_FREE(heap, band->lanes);
        ARRAY_FREE(heap, band->partners);
        ARRAY_FREE(heap, band->members);
        ARRAY_FREE(heap, band->touched);
        ARRAY_FREE(heap, band->to_wake);
        ARRAY_FREE(heap, band->hits);
        ARRAY_FREE(heap, band->approaches);
        ARRAY_FREE(heap, band->strays);
        ARRAY_FREE(heap, band->forecasts);
    }
    for (uint32_t i = 0; i < stepper->reports.capacity; i++) {
        ARRAY_FREE(heap, stepper->reports.at[i].out_of_bounds);
        ARRAY_FREE(heap, stepper->reports.at[i].coupled);
        ARRAY_FREE(heap, stepper->reports.at[i].hits);
    }
    for (uint32_t i = 0; i < stepper->block_outputs.capacity; i++) {
        ARRAY_FREE(heap, stepper->block_outputs.at[i].events);
        ARRAY_FREE(heap, stepper->block_outputs.at[i].overlaps);
        ARRAY_FREE(heap, stepper->block_outputs.at[i].forecasts);
    }
    ARRAY_FREE(heap, stepper->column_order);
    ARRAY_FREE(heap, stepper->column_band);
    ARRAY_FREE(heap, stepper->column_extents);
    ARRAY_FREE(heap, stepper->bands);
    ARRAY_FREE(heap, stepper->schedule);
    ARRAY_FREE(heap, stepper->pass_ends);
    ARRAY_FREE(heap, stepper->pass_uses);
    ARRAY_FREE(heap, stepper->reports);
    ARRAY_FREE(heap, stepper->velocities);
    ARRAY_FREE(heap, stepper->position_deltas);
    ARRAY_FREE(heap, stepper->warm_starts);
    ARRAY_FREE(heap, stepper->colors);
    ARRAY_FREE(heap, stepper->first_passes);
    ARRAY_FREE(heap, stepper->clearances);
    ARRAY_FREE(heap, stepper->extents);
    ARRAY_FREE(heap, stepper->stances);
    ARRAY_FREE(heap, stepper->islands);
    free_impacts(&stepper->impacts, heap);
    ARRAY_FREE(heap, stepper->joint_constraints);
    free_joints(&stepper->joints, heap);
    ARRAY_FREE(heap, stepper->block_outputs);
    ARRAY_FREE(heap, stepper->spent_projectiles);
    ARRAY_FREE(heap, stepper->walkers);
    ARRAY_FREE(heap, stepper->listed);
    ARRAY_FREE(heap, stepper->awake_joints);
}

bool sl_reset_block_outputs(stepper *stepper, uint32_t count)
{
    if (!ARRAY_RESERVE_ZEROED(stepper->bodies->heap, stepper->block_outputs, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        stepper->block_outputs.at[i].events.count = stepper->block_outputs.at[i].overlaps.count = 0;
    return true;
}
