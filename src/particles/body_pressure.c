// Exchanging impulses and flow between the bodies and the cells on their boundaries. A body gathers its
// impulse from its own cells, and a block gathers its flow from its own bodies, so no two jobs write to one
// place.
#include "particles/body_pressure.h"

#include "particles/stencil.h"

// Runs the statement that follows for each row `y` of the block that a patch has. `index` counts them from 0.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares variables
#define EACH_ROW(patch, y, index)                                                                            \
    for (uint32_t y = (patch)->rows.first, index = 0; (y) < (patch)->rows.end; (y)++, (index)++)
// NOLINTEND(bugprone-macro-parentheses)

// Returns the length of the patch's boundary before the cut.
static float keep_solved_cells(const fluid *fluid, boundary_patch *patch)
{
    const level_block *finest = &fluid->levels[0].blocks.at[fluid->blocks.at[patch->block].finest_block];
    f32x8 whole = splat(0), kept = splat(0);
    EACH_ROW (patch, y, i) {
        const i32x8 solved = is_positive(finest->inverse_diagonal.row[y]);
        boundary_row *row = &patch->boundary[i];
        whole += boundary_length(*row);
        *row = (boundary_row){only(solved, row->outflow_x), only(solved, row->outflow_y)};
        kept += boundary_length(*row);
    }
    if (!lane_bits(is_positive(kept)))
        patch->rows.end = patch->rows.first;
    patch->result = &finest->guess[RESULT];
    return sum8(whole);
}

LANE_FUNCTION const field *field_of(const fluid *fluid, const boundary_patch *patch, bool of_pressure)
{
    return of_pressure ? &fluid->blocks.at[patch->block].pressure : patch->result;
}

static float sum_torque(const fluid *fluid, const coupled_body *body, bool of_pressure)
{
    const float width = (float)fluid->width;
    f32x8 torque = splat(0);
    for (const boundary_patch *patch = body->patches; patch; patch = patch->next)
        EACH_ROW (patch, y, i)
            torque += field_of(fluid, patch, of_pressure)->row[y] *
                      (patch->boundary[i].outflow_y * column_offsets(patch->offset, width) -
                       patch->boundary[i].outflow_x * (patch->offset.y + (float)y * width));
    return sum8(torque);
}

// Sums the push of a field on a body's boundary. The field is the pressure, or else the V-cycle's result.
// Times the area of a cell, the push is an impulse. It has no torque unless pressure turns the body.
LANE_FUNCTION rigid_vector sum_push(const fluid *fluid, const coupled_body *body, bool of_pressure)
{
    const bool turns = body->patches->inverse_inertia > 0;
    f32x8 push_x = splat(0), push_y = splat(0);
    for (const boundary_patch *patch = body->patches; patch; patch = patch->next) {
        const field *values = field_of(fluid, patch, of_pressure);
        EACH_ROW (patch, y, i) {
            push_x += patch->boundary[i].outflow_x * values->row[y];
            push_y += patch->boundary[i].outflow_y * values->row[y];
        }
    }
    return (rigid_vector){{sum8(push_x), sum8(push_y)}, turns ? sum_torque(fluid, body, of_pressure) : 0};
}

// Returns the dot product of the push and the response.
LANE_FUNCTION float respond(const fluid *fluid, coupled_body *body, bool of_pressure)
{
    const float area = square((float)fluid->width);
    const rigid_vector push = sum_push(fluid, body, of_pressure);
    body->response = (rigid_vector){vec_scale(push.linear, area * body->patches->inverse_mass),
                                    push.angular * area * body->patches->inverse_inertia};
    return vec_dot(push.linear, body->response.linear) + push.angular * body->response.angular;
}

void KERNEL(sl_respond_to_pressure)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = block_span(job, BODIES_PER_JOB, fluid->coupled_bodies.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        coupled_body *body = &fluid->coupled_bodies.at[i];
        body->perimeter = 0;
        for (boundary_patch *patch = body->patches; patch; patch = patch->next)
            body->perimeter += keep_solved_cells(fluid, patch);
        (void)respond(fluid, body, true);
    }
}

void KERNEL(sl_respond_to_result)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = block_span(job, BODIES_PER_JOB, fluid->coupled_bodies.count);
    float product = 0;
    for (uint32_t i = own.first; i < own.end; i++)
        product += respond(fluid, &fluid->coupled_bodies.at[i], false);
    fluid->body_sums.at[job] = product;
}

void KERNEL(sl_add_response_flow)(const fluid *fluid, uint32_t index, float scale, field *flow)
{
    const workspace *space = workspace_of_block(fluid, index);
    const span patches = fluid->blocks.at[index].patches;
    const float width = (float)fluid->width;
    for (uint32_t p = patches.first; p < patches.end; p++) {
        const boundary_patch *patch = &space->patches.at[p];
        const rigid_vector response = fluid->coupled_bodies.at[patch->body].response;
        const vec velocity = vec_scale(response.linear, scale);
        const float spin = response.angular * scale;
        const f32x8 velocity_y = velocity.y + column_offsets(patch->offset, width) * spin;
        float velocity_x = velocity.x - (patch->offset.y + (float)patch->rows.first * width) * spin;
        EACH_ROW (patch, y, i) {
            flow->row[y] +=
                patch->boundary[i].outflow_x * velocity_x + patch->boundary[i].outflow_y * velocity_y;
            velocity_x -= width * spin;
        }
    }
}

LANE_FUNCTION f32x8 viscosity_row(const silt_material *materials, const block *block, size_t y)
{
    const uint8_t *of = &block->materials[y * BLOCK];
    if (memcmp(of, of + 1, BLOCK / 2) == 0 && memcmp(of, of + BLOCK / 2, BLOCK / 2) == 0)
        return splat(materials[of[0]].viscosity);
    f32x8 viscosities;
    for (int x = 0; x < BLOCK; x++)
        viscosities[x] = materials[of[x]].viscosity;
    return viscosities;
}

// Averages the liquid along a body's boundary, by the length of boundary in each cell.
static immersion sample_liquid(const fluid *fluid, const coupled_body *body)
{
    const silt_material *materials = fluid->particles->terrain->materials.defs;
    const uint32_t slot = body->patches->slot;
    f32x8 wet = splat(0), sampled = wet, density = wet, viscosity = wet, current_x = wet, current_y = wet;
    for (const boundary_patch *patch = body->patches; patch; patch = patch->next) {
        const block *block = &fluid->blocks.at[patch->block];
        EACH_ROW (patch, y, i) {
            const f32x8 length = boundary_length(patch->boundary[i]),
                        weight = only(is_positive(block->density.row[y]), length);
            wet += length;
            sampled += weight;
            density += weight * block->density.row[y];
            viscosity += weight * viscosity_row(materials, block, y);
            current_x += weight * block->velocity[0].row[y];
            current_y += weight * block->velocity[1].row[y];
        }
    }
    const float total = sum8(sampled);
    if (!(total > 0))
        return (immersion){.slot = slot};
    const float full_density = sum8(density) / total;
    return (immersion){.slot = slot,
                       .current = {sum8(current_x) / total, sum8(current_y) / total},
                       .density = full_density * sum8(wet) / body->perimeter,
                       .viscosity = sum8(viscosity) / total,
                       .full_density = full_density};
}

void KERNEL(sl_find_immersions)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const float area = square((float)fluid->width);
    const span own = block_span(job, BODIES_PER_JOB, fluid->coupled_bodies.count);
    for (uint32_t i = own.first; i < own.end; i++) {
        coupled_body *body = &fluid->coupled_bodies.at[i];
        const rigid_vector push = sum_push(fluid, body, true);
        body->immersion = sample_liquid(fluid, body);
        body->immersion.impulse = vec_scale(push.linear, area);
        body->immersion.angular_impulse = push.angular * area;
    }
}
