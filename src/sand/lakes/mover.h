// Filling a lake's openings and taking pixels from its surface, once surveys have found them.
//
// The pixels may have changed since the survey, so each move looks again. Lighter liquid and gas that lie in
// the way are lifted, and lighter liquid over a pixel that is taken comes down.
#pragma once

#include "sand/lakes/survey.h"
#include "terrain/batch.h"

// What the work on a world's lakes shares. It is all scratch memory.
typedef struct lake_mover {
    lakes *lakes;
    barrier_source source;
    barrier_lookup *known_barriers; // or null
    write_batch batch;
    ARRAY(surveyor) surveyors; // one for each block of lakes
    bool failed;               // memory ran out since sl_mover_begin
} lake_mover;

void sl_mover_free(lake_mover *mover);

// Readies a surveyor for each block of `lake_count` lakes. False means no memory.
bool sl_mover_begin(lake_mover *mover, uint32_t lake_count);

// Publishes the moves. It returns false if memory ran out on the way, in which case some were not made.
bool sl_mover_end(lake_mover *mover);

static inline surveyor *surveyor_of(const lake_mover *mover, uint32_t lake_number)
{
    return &mover->surveyors.at[lake_number / LAKES_PER_BLOCK];
}

// Takes the memory for writing a pixel. False means no memory.
static inline bool mover_open(lake_mover *mover, cell at)
{
    const bool opened = sl_batch_open(&mover->batch, tile_of(at));
    mover->failed |= !opened;
    return opened;
}

// Puts a pixel of liquid into an opening, or returns false and changes nothing. Gas that finds no air over it
// is handed back in `gas`, which otherwise gets air. If `gas` is null, such an opening is refused.
bool sl_fill_opening(lake_mover *mover, surveyor *surveyor, cell at, pixel value, pixel *gas);

// A pixel of a lake's surface that is about to be taken.
typedef struct skimmed {
    cell at, top; // `top` is the highest pixel of the liquid that lies on it, or itself
    pixel value;
} skimmed;

// Returns false if the pixel is no longer of the material, or cannot be taken.
bool sl_prepare_skim(lake_mover *mover, cell at, uint32_t material, skimmed *skim);

// Takes the pixel away, and leaves `filler` at the top of its column.
void sl_skim(lake_mover *mover, const skimmed *skim, pixel filler);
