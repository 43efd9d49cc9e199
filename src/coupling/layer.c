#include "coupling/layer.h"

#include "coupling/displace.h"
#include "coupling/forces.h"
#include "particles/pressure_cache.h"
#include "terrain/active.h"

#include <string.h>

void sl_coupling_init(coupling *coupling)
{
    coupling->cover.bodies = coupling->bodies;
    coupling->accounts.mover = &coupling->sand->mover;
    coupling->destruction.next_number = SILT_NO_NUMBERING;
    coupling->destruction.search.heap = coupling->heap;
}

void sl_coupling_free(coupling *coupling)
{
    if (coupling->bodies->heap)
        sl_cover_free(&coupling->cover);
    sl_free_force_blocks(coupling);
    sl_free_intruder_blocks(coupling);
    sl_search_free(&coupling->destruction.search);
    sl_blast_log_free(&coupling->blast_log, coupling->heap);
    sl_accounts_free(&coupling->accounts, coupling->heap);
}

static void find_barriers(const void *context, cell tile, barriers *found)
{
    const coupling *coupling = context;
    // Nothing may enter a frozen tile.
    if (!tile_is_active(coupling->terrain, tile)) {
        memset(found, UINT8_MAX, sizeof *found);
        return;
    }
    sl_particles_read_wet(coupling->particles, (cell){tile.x * TILE, tile.y * TILE}, TILE, found->wet);
    cover_tile scratch;
    const cover_tile *masks = sl_cover_tile(&coupling->cover, tile, &scratch);
    memcpy(found->cover, masks->cover, sizeof found->cover);
    memcpy(found->skin, masks->skin, sizeof found->skin);
}

barrier_source sl_coupling_barriers(const coupling *coupling)
{
    return (barrier_source){find_barriers, coupling};
}
