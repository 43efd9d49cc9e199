#include "sand/lakes/mover.h"

enum {
    MAX_GAS_LIFT = 64 // px through which gas is pushed up to the air over it
};

void sl_mover_free(lake_mover *mover)
{
    heap *heap = mover->batch.terrain->heap;
    sl_batch_free(&mover->batch);
    for (uint32_t i = 0; i < mover->surveyors.capacity; i++)
        sl_surveyor_free(&mover->surveyors.at[i], heap);
    ARRAY_FREE(heap, mover->surveyors);
}

bool sl_mover_begin(lake_mover *mover, uint32_t lake_count)
{
    const uint32_t blocks = divide_up(lake_count, LAKES_PER_BLOCK);
    mover->surveyors.count = 0;
    mover->failed = !ARRAY_RESERVE_ZEROED(mover->batch.terrain->heap, mover->surveyors, blocks);
    while (!mover->failed && mover->surveyors.count < blocks)
        sl_surveyor_reset(&mover->surveyors.at[mover->surveyors.count++], mover->batch.terrain, mover->source,
                          mover->known_barriers);
    return !mover->failed;
}

bool sl_mover_end(lake_mover *mover)
{
    sl_batch_publish(&mover->batch);
    for (uint32_t i = 0; i < mover->surveyors.count; i++)
        mover->failed |= mover->surveyors.at[i].failed;
    return !mover->failed;
}

// Finds the air over a column of gas.
static bool find_air_over(surveyor *surveyor, cell gas, cell *air)
{
    for (*air = gas; gas.y - air->y < MAX_GAS_LIFT && sl_vacancy(surveyor, *air) != VACANCY_NONE; air->y--)
        if (terrain_pixel(surveyor->terrain, *air).material == SILT_AIR)
            return true;
    return false;
}

bool sl_fill_opening(lake_mover *mover, surveyor *surveyor, cell at, pixel value, pixel *gas)
{
    const terrain *terrain = mover->batch.terrain;
    cell top, air;
    float weight;
    if (!sl_climb_lighter_liquid(terrain, at, terrain->materials.defs[value.material].density, &top,
                                 &weight) ||
        sl_vacancy(surveyor, top) == VACANCY_NONE || !mover_open(mover, at) ||
        (top.y != at.y && !mover_open(mover, top)))
        return false;
    pixel displaced = terrain_pixel(terrain, top);
    if (displaced.material != SILT_AIR && find_air_over(surveyor, top, &air) && mover_open(mover, air)) {
        batch_set(&mover->batch, air, displaced);
        displaced = (pixel){0};
    }
    if (gas)
        *gas = displaced;
    else if (displaced.material != SILT_AIR)
        return false;
    if (top.y != at.y)
        batch_set(&mover->batch, top, terrain_pixel(terrain, at));
    batch_set(&mover->batch, at, value);
    return true;
}

bool sl_prepare_skim(lake_mover *mover, cell at, uint32_t material, skimmed *skim)
{
    const terrain *terrain = mover->batch.terrain;
    float weight;
    *skim = (skimmed){.at = at, .value = terrain_pixel(terrain, at)};
    if (skim->value.material != material ||
        !sl_climb_lighter_liquid(terrain, (cell){at.x, at.y - 1}, terrain->materials.defs[material].density,
                                 &skim->top, &weight))
        return false;
    skim->top.y++;
    return mover_open(mover, at) && (skim->top.y == at.y || mover_open(mover, skim->top));
}

void sl_skim(lake_mover *mover, const skimmed *skim, pixel filler)
{
    if (skim->top.y != skim->at.y)
        batch_set(&mover->batch, skim->at, terrain_pixel(mover->batch.terrain, skim->top));
    batch_set(&mover->batch, skim->top, filler);
}
