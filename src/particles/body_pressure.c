// Exchanging impulses and flow between the bodies and the cells on their boundaries. A body gathers its
// impulse from its own cells, and a block gathers its flow from its own bodies, so no two jobs write to one
// place.
#include "particles/body_pressure.h"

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
        for (uint32_t i = 0; i < fluid->workspaces.at[job].patches.count; i++)
            link_patch(fluid, &fluid->workspaces.at[job].patches.at[i]);
    for (uint32_t i = 0; i < fluid->coupled_bodies.count; i++)
        fluid->body_of_slot.at[fluid->coupled_bodies.at[i].patches->slot] = 0;
    return true;
}

static const level_block *finest_block_of(const fluid *fluid, uint32_t index)
{
    return &fluid->levels[0].blocks.at[fluid->blocks.at[index].finest_block];
}

static bool is_solved_for(const level_block *finest, uint32_t cell)
{
    return finest->inverse_diagonal.at[cell] > 0;
}

static float rigid_dot(rigid_vector a, rigid_vector b)
{
    return vec_dot(a.linear, b.linear) + a.angular * b.angular;
}

// Sums the push of a field on a body's boundary. The field is the pressure, or else the V-cycle's result.
// Times the area of a cell, the push is an impulse.
static rigid_vector sum_push(const fluid *fluid, const coupled_body *body, bool of_pressure)
{
    rigid_vector push = {0};
    for (const boundary_patch *patch = body->patches; patch; patch = patch->next) {
        const level_block *finest = finest_block_of(fluid, patch->block);
        const field *values = of_pressure ? &fluid->blocks.at[patch->block].pressure : &finest->guess[RESULT];
        const boundary_cell *cells = workspace_of_block(fluid, patch->block)->boundary_cells.at;
        for (uint32_t i = patch->cells.first; i < patch->cells.end; i++) {
            // The result is already zero in the cells that are not solved for.
            const float value =
                of_pressure && !is_solved_for(finest, cells[i].cell) ? 0 : values->at[cells[i].cell];
            push.linear = vec_add_scaled(push.linear, cells[i].outflow.linear, value);
            push.angular += cells[i].outflow.angular * value;
        }
    }
    return push;
}

// Returns the dot product of the pushes and the responses.
static float respond(const fluid *fluid, uint32_t job, bool of_pressure)
{
    const float area = square((float)fluid->width);
    const span own = block_span(job, BODIES_PER_JOB, fluid->coupled_bodies.count);
    float product = 0;
    for (uint32_t i = own.first; i < own.end; i++) {
        coupled_body *body = &fluid->coupled_bodies.at[i];
        const rigid_vector push = sum_push(fluid, body, of_pressure);
        body->response = (rigid_vector){vec_scale(push.linear, area * body->patches->inverse_mass),
                                        push.angular * area * body->patches->inverse_inertia};
        product += rigid_dot(push, body->response);
    }
    return product;
}

void sl_respond_to_pressure(void *context, uint32_t job)
{
    (void)respond(context, job, true);
}

void sl_respond_to_result(void *context, uint32_t job)
{
    const fluid *fluid = context;
    fluid->body_sums.at[job] = respond(fluid, job, false);
}

void sl_add_response_flow(const fluid *fluid, uint32_t index, float scale, field *flow)
{
    const workspace *space = workspace_of_block(fluid, index);
    const level_block *finest = finest_block_of(fluid, index);
    const span patches = fluid->blocks.at[index].patches;
    for (uint32_t p = patches.first; p < patches.end; p++) {
        const boundary_patch *patch = &space->patches.at[p];
        const rigid_vector response = fluid->coupled_bodies.at[patch->body].response;
        for (uint32_t i = patch->cells.first; i < patch->cells.end; i++) {
            const boundary_cell *boundary = &space->boundary_cells.at[i];
            if (is_solved_for(finest, boundary->cell))
                flow->at[boundary->cell] += scale * rigid_dot(boundary->outflow, response);
        }
    }
}

// Averages the liquid along a body's boundary, by the length of boundary in each cell.
static immersion sample_liquid(const fluid *fluid, const coupled_body *body)
{
    const silt_material *materials = fluid->particles->terrain->materials.defs;
    immersion sum = {.slot = body->patches->slot};
    float whole_length = 0, wet_length = 0, sampled = 0;
    for (const boundary_patch *patch = body->patches; patch; patch = patch->next) {
        const block *block = &fluid->blocks.at[patch->block];
        const boundary_cell *cells = workspace_of_block(fluid, patch->block)->boundary_cells.at;
        for (uint32_t i = patch->cells.first; i < patch->cells.end; i++) {
            const uint32_t cell = cells[i].cell;
            const float length = fabsf(cells[i].outflow.linear.x) + fabsf(cells[i].outflow.linear.y);
            whole_length += length;
            if (!is_solved_for(finest_block_of(fluid, patch->block), cell))
                continue;
            wet_length += length;
            if (block->density.at[cell] == 0)
                continue;
            sampled += length;
            sum.density += length * block->density.at[cell];
            sum.viscosity += length * materials[block->materials[cell]].viscosity;
            sum.current = vec_add_scaled(
                sum.current, (vec){block->velocity[0].at[cell], block->velocity[1].at[cell]}, length);
        }
    }
    if (sampled > 0) {
        sum.full_density = sum.density / sampled;
        sum.density *= wet_length / whole_length / sampled;
        sum.viscosity /= sampled;
        sum.current = vec_scale(sum.current, 1 / sampled);
    }
    return sum;
}

void sl_find_immersions(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const float area = square((float)fluid->width);
    const span own = block_span(job, BODIES_PER_JOB, fluid->coupled_bodies.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        coupled_body *body = &fluid->coupled_bodies.at[i];
        const rigid_vector push = sum_push(fluid, body, true);
        body->immersion = sample_liquid(fluid, body);
        body->immersion.impulse = vec_scale(push.linear, area);
        body->immersion.angular_impulse = body->patches->inverse_inertia > 0 ? push.angular * area : 0;
    }
}
