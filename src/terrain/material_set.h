// Sets of materials, with a bit for each id.
#pragma once

#include "base/maths.h"

#include <silt/material.h>

typedef struct material_set {
    uint64_t words[SILT_MAX_MATERIALS / 64];
} material_set;

static inline void material_set_add(material_set *set, uint32_t id)
{
    set->words[id / 64] |= bit((int32_t)(id % 64));
}

static inline bool material_set_has(const material_set *set, uint32_t id)
{
    return set->words[id / 64] >> id % 64 & 1;
}

static inline void material_set_unite(material_set *set, const material_set *other)
{
    for (int i = 0; i < SILT_MAX_MATERIALS / 64; i++)
        set->words[i] |= other->words[i];
}

// True if the two have a material in common.
static inline bool material_sets_meet(const material_set *a, const material_set *b)
{
    uint64_t common = 0;
    for (int i = 0; i < SILT_MAX_MATERIALS / 64; i++)
        common |= a->words[i] & b->words[i];
    return common != 0;
}
