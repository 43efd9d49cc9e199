#include "particles/multigrid.h"

// Two Jacobi steps with these weights are a Chebyshev smoother. Unlike Gauss-Seidel it has no order, so it is
// the same in lanes and in blocks.
static const float GENTLE = 0.56F, STRONG = 1.39F;
// A coarse cell's constant value is twice as stiff as the smooth one that it stands for.
static const float COARSE_SCALE = 0.5F;
// The share of the error in volume that is mended in a step, and the largest error that counts. The limit is
// what keeps liquid calm when it is spawned on top of itself.
static const float VOLUME_GAIN = 0.1F, WORST_FILL_ERROR = 0.15F;
// Beside a body the limit is higher by up to this, since particles gather there and the cell has little room.
static const float WORST_SHADED_ERROR = 1;
// A cell whose neighbours are all fuller than this is not at the surface, so a lack of liquid in it is an
// error.
static const float SUBMERGED_FILL = 0.8F;
// Liquid gives by this much, so that a sealed pocket has a solution even when it is squeezed.
static const float COMPRESSIBILITY = 4e-6F;

static span job_span(const fluid *fluid, uint32_t job)
{
    const span own = block_span(job, MESH_BLOCKS_PER_JOB, fluid->meshes[fluid->level].blocks.count - 1);
    return (span){own.first + 1, own.end + 1};
}

// The equation, applied to a field: the flow that it would drive out of each cell.
typedef struct stencil {
    cross links[2], values;
    const field *leak;
} stencil;

LANE_FUNCTION stencil stencil_of(const mesh_block *blocks, uint32_t index, int guess)
{
    return (stencil){{CROSS(blocks, index, link[0]), CROSS(blocks, index, link[1])},
                     CROSS(blocks, index, guess[guess]),
                     &blocks[index].leak};
}

LANE_FUNCTION f32x8 outflow(const stencil *stencil, int y)
{
    const f32x8 own = stencil->values.middle->row[y];
    f32x8 sum = stencil->leak->row[y] * own;
    EACH_SIDE (side)
        sum += face(stencil->links, side, y) * (own - toward(&stencil->values, side, y));
    return sum;
}

static void assemble(const fluid *fluid, mesh_block *mesh, f32x8 *cells)
{
    const block *blocks = fluid->blocks.at;
    const uint32_t index = mesh->children[0];
    block *block = &fluid->blocks.at[index];
    const cross fill = CROSS(blocks, index, fill), pressure = CROSS(blocks, index, pressure);
    const cross covers[2] = {CROSS(blocks, index, cover[0]), CROSS(blocks, index, cover[1])};
    const cross yields[2] = {CROSS(blocks, index, yield[0]), CROSS(blocks, index, yield[1])};
    const cross velocities[2] = {CROSS(blocks, index, velocity[0]), CROSS(blocks, index, velocity[1])};
    const vec fall = vec_scale(fluid->rules.gravity, fluid->rules.seconds);
    const float gain = VOLUME_GAIN * (float)fluid->width / fluid->rules.seconds;

    for (int y = 0; y < BLOCK; y++) {
        const i32x8 liquid = is_liquid(block->fill.row[y]);
        f32x8 leak = splat(0), diagonal = splat(0), flow = block->source.row[y];
        i32x8 at_surface = {0};
        EACH_SIDE (side) {
            const f32x8 open = passage(block->walls->open[side].row[y], face(covers, side, y));
            const f32x8 link = only(liquid, open * face(yields, side, y)), other = toward(&fill, side, y);
            const f32x8 speed = open * (face(velocities, side, y) + (side < UP ? fall.x : fall.y));
            flow += (side == LEFT || side == UP ? -speed : speed) +
                    link * (block->pressure.row[y] - toward(&pressure, side, y));
            leak += only(~is_liquid(other), link);
            diagonal += link;
            at_surface |= is_positive(open) & less(other, splat(SUBMERGED_FILL));
            if (side == LEFT || side == UP)
                mesh->link[side / 2].row[y] = only(is_liquid(other), link);
        }
        const i32x8 active = is_positive(diagonal);
        const field *room = block->walls->room;
        const f32x8 volume = ((room[0].row[y] + room[1].row[y]) + (room[2].row[y] + room[3].row[y])) *
                             (1 - block->shade.row[y]);
        const f32x8 error = clamp8(block->fill.row[y] - 1, only(~at_surface, splat(-WORST_FILL_ERROR)),
                                   WORST_FILL_ERROR + block->shade.row[y] * WORST_SHADED_ERROR);
        mesh->leak.row[y] = only(active, leak + COMPRESSIBILITY);
        mesh->inverse_diagonal.row[y] = only(active, 1 / (diagonal + COMPRESSIBILITY));
        mesh->residual.row[y] =
            only(active, error * volume * gain - flow - block->pressure.row[y] * COMPRESSIBILITY);
        block->direction.row[y] = block->effect.row[y] = splat(0);
        *cells += only(active, splat(1));
    }
}

void KERNEL(sl_assemble)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_span(fluid, job);
    f32x8 cells = splat(0);
    for (uint32_t i = own.first; i < own.end; i++)
        assemble(fluid, &fluid->meshes[0].blocks.at[i], &cells);
    fluid->workspaces.at[job].sums[SUM_CELLS] = sum8(cells);
}

// The first Jacobi step starts from zero, so it needs no neighbours.
LANE_FUNCTION void first_guess(mesh_block *block, int y)
{
    block->guess[!RESULT].row[y] = block->residual.row[y] * block->inverse_diagonal.row[y] * GENTLE;
}

void KERNEL(sl_begin_cycle)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        mesh_block *mesh = &fluid->meshes[0].blocks.at[i];
        for (int y = 0; y < BLOCK; y++) {
            f32x8 *pressure = &fluid->blocks.at[mesh->children[0]].pressure.row[y];
            *pressure = only(is_positive(mesh->inverse_diagonal.row[y]), *pressure);
            first_guess(mesh, y);
        }
    }
}

LANE_FUNCTION void smooth(const fluid *fluid, uint32_t job, int from, float weight)
{
    mesh_block *blocks = fluid->meshes[fluid->level].blocks.at;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        const stencil stencil = stencil_of(blocks, i, from);
        mesh_block *block = &blocks[i];
#pragma GCC unroll 8
        for (int y = 0; y < BLOCK; y++)
            block->guess[!from].row[y] =
                block->guess[from].row[y] +
                (block->residual.row[y] - outflow(&stencil, y)) * (block->inverse_diagonal.row[y] * weight);
    }
}

void KERNEL(sl_smooth_down)(void *context, uint32_t job)
{
    smooth(context, job, !RESULT, STRONG);
}

void KERNEL(sl_smooth_up)(void *context, uint32_t job)
{
    smooth(context, job, RESULT, STRONG);
}

void KERNEL(sl_finish_cycle)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    smooth(fluid, job, !RESULT, GENTLE);
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end && fluid->level > 0; i++) {
        const mesh_block *parent = &fluid->meshes[fluid->level].blocks.at[i];
        for (int corner = 0; corner < CORNERS; corner++) {
            mesh_block *child = &fluid->meshes[fluid->level - 1].blocks.at[parent->children[corner]];
            for (int y = 0; y < BLOCK && parent->children[corner]; y++) {
                const f32x8 row = parent->guess[RESULT].row[corner / 2 * BLOCK / 2 + y / 2];
                child->guess[RESULT].row[y] += only(is_positive(child->inverse_diagonal.row[y]),
                                                    each_twice(corner & 1 ? high_half(row) : low_half(row)));
            }
        }
    }
}

// Where a child's pair of rows goes in its parent's field.
LANE_FUNCTION void put_half(field *field, int corner, int y, f32x4 half)
{
    memcpy(&field->at[(corner / 2 * BLOCK / 2 + y / 2) * BLOCK + corner % 2 * BLOCK / 2], &half, sizeof half);
}

void KERNEL(sl_restrict)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const mesh_block *finer = fluid->meshes[fluid->level - 1].blocks.at;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        mesh_block *parent = &fluid->meshes[fluid->level].blocks.at[i];
        parent->residual = (field){0};
        for (int corner = 0; corner < CORNERS; corner++) {
            if (!parent->children[corner])
                continue;
            const stencil stencil = stencil_of(finer, parent->children[corner], RESULT);
            const field *residual = &finer[parent->children[corner]].residual;
#pragma GCC unroll 4
            for (int y = 0; y < BLOCK; y += 2)
                put_half(&parent->residual, corner, y,
                         pair_sums((residual->row[y] - outflow(&stencil, y)) +
                                   (residual->row[y + 1] - outflow(&stencil, y + 1))));
        }
        for (int y = 0; y < BLOCK; y++)
            first_guess(parent, y);
    }
}

// A coarse face is the two fine ones along it, so walls and densities carry through to every level.
void KERNEL(sl_coarsen)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const mesh_block *finer = fluid->meshes[fluid->level - 1].blocks.at;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        mesh_block *parent = &fluid->meshes[fluid->level].blocks.at[i];
        for (int corner = 0; corner < CORNERS; corner++) {
            const uint32_t child = parent->children[corner];
            const cross links[2] = {CROSS(finer, child, link[0]), CROSS(finer, child, link[1])};
            for (int y = 0; y < BLOCK; y += 2) {
                const f32x4 left = even_lanes(face(links, LEFT, y) + face(links, LEFT, y + 1)) * COARSE_SCALE;
                const f32x8 rights = face(links, RIGHT, y) + face(links, RIGHT, y + 1);
                const f32x4 right = even_lanes(from_right(rights, rights)) * COARSE_SCALE;
                const f32x4 top = pair_sums(face(links, UP, y)) * COARSE_SCALE,
                            bottom = pair_sums(face(links, DOWN, y + 1)) * COARSE_SCALE;
                const f32x4 leak =
                    pair_sums(finer[child].leak.row[y] + finer[child].leak.row[y + 1]) * COARSE_SCALE;
                put_half(&parent->link[0], corner, y, left);
                put_half(&parent->link[1], corner, y, top);
                put_half(&parent->leak, corner, y, leak);
                put_half(&parent->inverse_diagonal, corner, y, (left + right) + (top + bottom) + leak);
            }
        }
        for (int y = 0; y < BLOCK; y++)
            parent->inverse_diagonal.row[y] = ratio(splat(1), parent->inverse_diagonal.row[y]);
    }
}

void KERNEL(sl_respond)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const mesh_block *blocks = fluid->meshes[0].blocks.at;
    const span own = job_span(fluid, job);
    f32x8 residual = splat(0), response = splat(0);
    for (uint32_t i = own.first; i < own.end; i++) {
        const stencil stencil = stencil_of(blocks, i, RESULT);
        field *out = &fluid->blocks.at[blocks[i].children[0]].response;
#pragma GCC unroll 8
        for (int y = 0; y < BLOCK; y++) {
            out->row[y] = outflow(&stencil, y);
            residual += blocks[i].guess[RESULT].row[y] * blocks[i].residual.row[y];
            response += blocks[i].guess[RESULT].row[y] * out->row[y];
        }
    }
    fluid->workspaces.at[job].sums[SUM_RESIDUAL] = sum8(residual);
    fluid->workspaces.at[job].sums[SUM_RESPONSE] = sum8(response);
}

// `effect` is the equation applied to `direction`. It follows the same recurrence, which saves a phase.
void KERNEL(sl_descend)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const float alpha = fluid->alpha, beta = fluid->beta;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        mesh_block *mesh = &fluid->meshes[0].blocks.at[i];
        block *block = &fluid->blocks.at[mesh->children[0]];
        for (int y = 0; y < BLOCK; y++) {
            block->direction.row[y] = mesh->guess[RESULT].row[y] + block->direction.row[y] * beta;
            block->effect.row[y] = block->response.row[y] + block->effect.row[y] * beta;
            block->pressure.row[y] += block->direction.row[y] * alpha;
            mesh->residual.row[y] -= block->effect.row[y] * alpha;
            first_guess(mesh, y);
        }
    }
}
