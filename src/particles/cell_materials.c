// Finding the liquid that each cell holds most of. Debris has no say.
#include "particles/cell_materials.h"

// This is the majority vote of Boyer and Moore, in which a particle has a vote for each of its pixels.
static void vote(const particle_payload *payloads, block *block)
{
    int32_t lead[CELLS] = {0};
    for (uint32_t i = block->particles.first; i < block->particles.end; i++) {
        const particle_payload own = payloads[i];
        if (own.cell > CELL_INDEX)
            continue;
        // Mixed liquids would make a branch unpredictable.
        const uint32_t leader = block->materials[own.cell];
        const int32_t next =
            lead[own.cell] - own.pixels + (int32_t)only_if(leader == own.material, 2U * own.pixels);
        block->materials[own.cell] = (uint8_t)(leader ^ only_if(next < 0, leader ^ own.material));
        lead[own.cell] = max_i(next, -next);
    }
}

// A row of a block's materials is one word. This gives its empty cells the materials of another such word.
static uint64_t fill_empty(uint64_t row, uint64_t from)
{
    return row | (from & ~byte_mask(nonzero_bytes(row)));
}

// A cell without particles can still be wet, as it is beside a body. The names spread into such cells, by one
// cell in each round.
static void spread_names(uint8_t materials[CELLS])
{
    uint64_t rows[BLOCK];
    memcpy(rows, materials, sizeof rows);
    for (uint64_t spread = 1; spread;) {
        spread = 0;
        for (uint64_t y = 0, above = 0; y < BLOCK; y++) {
            const uint64_t own = rows[y], below = y + 1 < BLOCK ? rows[y + 1] : 0;
            rows[y] = fill_empty(fill_empty(fill_empty(fill_empty(own, own << 8), own >> 8), below), above);
            spread |= rows[y] ^ own;
            above = own;
        }
    }
    memcpy(materials, rows, sizeof rows);
}

// Returns the one liquid among some particles, or air if there are several or none.
static uint8_t only_liquid(const particle_payload *payloads, span own)
{
    uint8_t any_bits = 0, all_bits = UINT8_MAX;
    for (uint32_t i = own.first; i < own.end; i++) {
        const uint8_t is_liquid = payloads[i].cell <= CELL_INDEX ? UINT8_MAX : 0;
        any_bits |= payloads[i].material & is_liquid;
        all_bits &= payloads[i].material | (uint8_t)~is_liquid;
    }
    return any_bits == all_bits ? any_bits : SILT_AIR;
}

void sl_name_cell_materials(const fluid *fluid, block *block)
{
    const uint8_t only = only_liquid(fluid->particles->payloads.at, block->particles);
    memset(block->materials, only, sizeof block->materials);
    if (only != SILT_AIR)
        return;
    vote(fluid->particles->payloads.at, block);
    spread_names(block->materials);
}

uint32_t sl_wet_cell_material(const fluid *fluid, uint32_t index, uint32_t cell)
{
    const block *own = &fluid->blocks.at[index];
    if (own->materials[cell] != SILT_AIR)
        return own->materials[cell];
    // The block has no liquid of its own, so the cell is wet because of a neighbour, or because it was deep.
    const uint32_t row = cell & ~(BLOCK - 1U), column = cell & (BLOCK - 1);
    const uint32_t facing[4] = {
        [LEFT] = row + BLOCK - 1, [RIGHT] = row, [UP] = CELLS - BLOCK + column, [DOWN] = column};
    const uint32_t distances[4] = {
        [LEFT] = column, [RIGHT] = BLOCK - 1 - column, [UP] = row / BLOCK, [DOWN] = BLOCK - 1 - row / BLOCK};
    const cached_pressure *last = own->last;
    uint32_t material = last && last->wet >> cell & 1 ? last->materials[cell] : SILT_WATER, nearest = BLOCK;
    for (int side = LEFT; side <= DOWN; side++) {
        const uint32_t other = fluid->blocks.at[own->neighbors[side]].materials[facing[side]];
        if (other != SILT_AIR && distances[side] < nearest) {
            material = other;
            nearest = distances[side];
        }
    }
    return material;
}
