// Exchanging impulses and flow between the bodies and the cells on their boundaries.
#include "particles/body_pressure.h"

bool sl_collect_boundary_cells(fluid *fluid)
{
    fluid->boundary_cells.count = 0;
    for (uint32_t job = 0; job < block_jobs(fluid); job++) {
        const workspace *space = &fluid->workspaces.at[job];
        if (!ARRAY_RESERVE(fluid->heap, fluid->boundary_cells,
                           fluid->boundary_cells.count + space->boundary_cells.count))
            return false;
        for (uint32_t i = 0; i < space->boundary_cells.count; i++)
            fluid->boundary_cells.at[fluid->boundary_cells.count++] = space->boundary_cells.at[i];
    }
    return ARRAY_RESERVE(fluid->heap, fluid->body_impulses,
                         fluid->boundary_cells.count > 0 ? fluid->colliders.slot_count : 0);
}

static level_block *finest_block_of(const fluid *fluid, const boundary_cell *boundary)
{
    return &fluid->levels[0].blocks.at[fluid->blocks.at[boundary->block].finest_block];
}

static bool is_active(const fluid *fluid, const boundary_cell *boundary)
{
    return finest_block_of(fluid, boundary)->inverse_diagonal.at[boundary->cell] > 0;
}

// Sums the impulse on each body into `body_impulses`. It comes from the pressure, or else from the V-cycle's
// result.
static void sum_body_impulses(const fluid *fluid, bool of_pressure)
{
    const boundary_cell *boundaries = fluid->boundary_cells.at;
    const float area = (float)(fluid->width * fluid->width);
    for (uint32_t i = 0; i < fluid->boundary_cells.count; i++)
        fluid->body_impulses.at[boundaries[i].slot] = (vec){0, 0};
    for (uint32_t i = 0; i < fluid->boundary_cells.count; i++) {
        const field *values = of_pressure ? &fluid->blocks.at[boundaries[i].block].pressure
                                          : &finest_block_of(fluid, &boundaries[i])->guess[RESULT];
        if (is_active(fluid, &boundaries[i]))
            fluid->body_impulses.at[boundaries[i].slot] =
                vec_add_scaled(fluid->body_impulses.at[boundaries[i].slot], boundaries[i].outflow,
                               values->at[boundaries[i].cell] * area);
    }
}

// Returns the flow out of a boundary cell that results from its body's impulse.
static float impulse_outflow(const fluid *fluid, const boundary_cell *boundary)
{
    return is_active(fluid, boundary)
               ? vec_dot(boundary->outflow, fluid->body_impulses.at[boundary->slot]) * boundary->inverse_mass
               : 0;
}

void sl_add_bodies_to_residual(const fluid *fluid)
{
    sum_body_impulses(fluid, true);
    for (uint32_t i = 0; i < fluid->boundary_cells.count; i++) {
        const boundary_cell *boundary = &fluid->boundary_cells.at[i];
        if (is_active(fluid, boundary))
            finest_block_of(fluid, boundary)->residual.at[boundary->cell] -= impulse_outflow(fluid, boundary);
    }
}

double sl_multiply_bodies(const fluid *fluid)
{
    sum_body_impulses(fluid, false);
    double product = 0;
    for (uint32_t i = 0; i < fluid->boundary_cells.count; i++) {
        const boundary_cell *boundary = &fluid->boundary_cells.at[i];
        const float flow = impulse_outflow(fluid, boundary);
        fluid->blocks.at[boundary->block].a_times_z.at[boundary->cell] += flow;
        product += (double)(flow * finest_block_of(fluid, boundary)->guess[RESULT].at[boundary->cell]);
    }
    return product;
}

bool sl_list_immersions(fluid *fluid)
{
    const uint32_t count = fluid->boundary_cells.count;
    if (!ARRAY_RESERVE(fluid->heap, fluid->order, count) ||
        !ARRAY_RESERVE(fluid->heap, fluid->scratch, count))
        return false;
    sum_body_impulses(fluid, true);
    sort_entry *order = fluid->order.at;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (sort_entry){fluid->boundary_cells.at[i].slot, i};
    sl_sort(order, count, fluid->scratch.at);

    for (uint32_t i = 0; i < count;) {
        immersion sum = {.slot = (uint32_t)order[i].key, .impulse = fluid->body_impulses.at[order[i].key]};
        float boundary_length = 0, wet_length = 0, sampled = 0;
        for (; i < count && order[i].key == sum.slot; i++) {
            const boundary_cell *boundary = &fluid->boundary_cells.at[order[i].value];
            const block *block = &fluid->blocks.at[boundary->block];
            const float length = fabsf(boundary->outflow.x) + fabsf(boundary->outflow.y);
            boundary_length += length;
            if (!is_active(fluid, boundary))
                continue;
            wet_length += length;
            if (block->density.at[boundary->cell] == 0)
                continue;
            sampled += length;
            sum.density += length * block->density.at[boundary->cell];
            sum.viscosity +=
                length *
                fluid->particles->terrain->materials.defs[block->materials[boundary->cell]].viscosity;
            sum.current = vec_add_scaled(
                sum.current,
                (vec){block->velocity[0].at[boundary->cell], block->velocity[1].at[boundary->cell]}, length);
        }
        if (sampled == 0)
            continue;
        sum.density *= wet_length / boundary_length / sampled;
        sum.viscosity /= sampled;
        sum.current = vec_scale(sum.current, 1 / sampled);
        if (!ARRAY_PUSH(fluid->heap, fluid->immersions, sum))
            return false;
    }
    return true;
}
