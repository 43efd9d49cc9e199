#include "particles/coupled_bodies.h"

static void link_patch(fluid *fluid, boundary_patch *patch)
{
    uint32_t *known = &fluid->body_of_slot.at[patch->slot];
    if (*known == 0) {
        fluid->coupled_bodies.at[fluid->coupled_bodies.count++].patches = NULL;
        *known = fluid->coupled_bodies.count;
    }
    patch->body = *known - 1;
    patch->next = fluid->coupled_bodies.at[patch->body].patches;
    fluid->coupled_bodies.at[patch->body].patches = patch;
}

static void link_workspace(fluid *fluid, const workspace *space)
{
    boundary_row *boundary = space->boundary_rows.at;
    for (boundary_patch *patch = space->patches.at; patch < ARRAY_END(space->patches); patch++) {
        patch->boundary = boundary;
        boundary += patch->rows.end - patch->rows.first;
        link_patch(fluid, patch);
    }
}

bool sl_list_coupled_bodies(fluid *fluid)
{
    uint32_t patches = 0;
    for (uint32_t job = 0; job < block_jobs(fluid); job++)
        patches += fluid->workspaces.at[job].patches.count;
    if (patches == 0)
        return true;
    const uint32_t max = min_u(patches, fluid->colliders.slot_count);
    if (!ARRAY_RESERVE_ZEROED(fluid->heap, fluid->body_of_slot, fluid->colliders.slot_count) ||
        !ARRAY_RESERVE(fluid->heap, fluid->coupled_bodies, max) ||
        !ARRAY_RESERVE(fluid->heap, fluid->body_sums, divide_up(max, BODIES_PER_JOB)))
        return false;
    for (uint32_t job = 0; job < block_jobs(fluid); job++)
        link_workspace(fluid, &fluid->workspaces.at[job]);
    for (uint32_t i = 0; i < fluid->coupled_bodies.count; i++)
        fluid->body_of_slot.at[fluid->coupled_bodies.at[i].patches->slot] = 0;
    return true;
}
