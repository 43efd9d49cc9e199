// What powder does to a body: it weighs on it, and it resists or gives way.
//
// Powder at rest is solid ground to a body for as long as it is strong enough. Its strength is that of
// resistive force theory (Li, Zhang and Goldman, 2013): a stress in proportion to its density and its depth,
// which is greatest against a push from above. When a body presses harder than that, the grains in its way
// are loosened, so that they no longer stop it, and the solver is given a contact whose force is capped at
// their strength. That one rule shakes off a sprinkle, lets a walker wade, and holds a buried body fast.
#pragma once

#include "coupling/coupling.h"

// Some of the 64 pixels from `first` rightward, which is at the left edge of a tile.
typedef struct grain_row {
    cell first;
    uint64_t grains; // to be loosened
    uint64_t struck; // those of them that the body will push aside
} grain_row;

typedef ARRAY(grain_row) grain_rows;

// The resting powder that lies on a body.
typedef struct powder_load {
    float mass;
    float pixels;
    float moment; // its mass times how many px it lies right of the body's centre; 0 on a circle
} powder_load;

// Workers may call it.
powder_load sl_powder_load(const terrain *terrain, const footprint *body);

// Appends the lowest grains of a shape's load, to be loosened. They already weigh on it, and as solid ground
// they would stop any part of it from turning upward. False means no memory. Workers may call it.
bool sl_list_riding_grains(const terrain *terrain, const footprint *body, grain_rows *loosened);

typedef enum powder_verdict {
    POWDER_HOLDS, // or there is none in the way
    POWDER_YIELDS,
    POWDER_NO_MEMORY
} powder_verdict;

// Decides whether the powder in the way of an awake dynamic body gives way in the coming step. If it does,
// this fills `resistance` and appends the grains to loosen. Workers may call it.
powder_verdict sl_press_on_powder(const coupling *coupling, const step_rules *rules, const footprint *body,
                                  resistance *resistance, grain_rows *loosened);

// Takes grains out of the solid mask until the cellular step lands them again. False means no memory.
bool sl_loosen_grains(write_batch *batch, const grain_rows *rows);
