// The kernels that build the pressure equation and iterate on it.
#include "particles/multigrid.h"

#include "particles/body_pressure.h"
#include "particles/levels.h"
#include "particles/prefetch.h"
#include "particles/stencil.h"

// Two Jacobi steps with these weights are a Chebyshev smoother. Unlike Gauss-Seidel it has no order, so its
// result does not depend on lanes or blocks.
static const float LOW_JACOBI_WEIGHT = 0.56F, HIGH_JACOBI_WEIGHT = 1.39F;
// This scales the coarse matrix, because a piecewise constant field is twice as stiff as the smooth one that
// it stands for. A little over a half suits caves, whose thin walls the coarse levels lose.
static const float COARSE_SCALE = 0.55F;
// The fraction of the error in volume that is corrected in one step.
static const float VOLUME_GAIN = 0.1F;
// An error in liquid fraction up to this size is mostly the noise of uneven particles. Correcting it would
// stir the liquid and make more noise, so only a small part of it is corrected, which is enough to stop any
// drift.
static const float VOLUME_NOISE = 0.1F, NOISE_CORRECTED = 0.1F;
// The largest error in liquid fraction that is corrected. The limit keeps liquid from exploding when it is
// spawned on top of itself.
static const float MAX_VOLUME_ERROR = 0.15F;
// Beside a body the limit is higher by up to this much, because the cell has little open volume. It holds
// both ways, or the pores of a heap would be emptied more quickly than they were filled.
static const float MAX_COVERED_ERROR = 1;
// A cell whose neighbours all have a greater liquid fraction than this is not at the surface, so a lack of
// liquid in it is an error.
static const float SUBMERGED_FRACTION = 0.8F;
// This is added to the diagonal, so that a sealed pocket of liquid has a solution even when it is squeezed.
static const float COMPRESSIBILITY = 4e-6F;
// Among pebbles, a change of pressure is also resisted by this much for each cell that they cover. A heap has
// countless pockets that are sealed for a step or two, and each would otherwise cost iterations to reach an
// enormous pressure that moves nothing. It acts on the change alone, so no steady pressure leaks.
static const float HEAP_COMPLIANCE = 6e-3F;
// The least diagonal that the smoother divides by. A sealed pocket becomes one coarse cell without faces, and
// solving that exactly would multiply rounding errors by the inverse of the compressibility.
static const float MIN_COARSE_DIAGONAL = 0.01F;
// A cell is shallow if at least this fraction of its diagonal is the Dirichlet term. Smoothing alone solves a
// level that has no other cells.
static const float SHALLOW_FRACTION = 0.3F;

static span job_span(const fluid *fluid, uint32_t job)
{
    const span own =
        block_span(job, LEVEL_BLOCKS_PER_JOB, fluid->levels[fluid->current_level].blocks.count - 1);
    return (span){own.first + 1, own.end + 1};
}

// The five-point stencil of A in one block, with the field that it is applied to.
typedef struct stencil {
    neighborhood weights[2], values;
    const field *dirichlet;
} stencil;

LANE_FUNCTION stencil stencil_of(const level_block *blocks, uint32_t index, int guess)
{
    return (stencil){{NEIGHBORHOOD(blocks, index, weight[0]), NEIGHBORHOOD(blocks, index, weight[1])},
                     NEIGHBORHOOD(blocks, index, guess[guess]),
                     &blocks[index].dirichlet};
}

// Returns a row of A times the field, which is the flow that such a pressure would drive out of each cell.
LANE_FUNCTION f32x8 outflow(const stencil *stencil, int y)
{
    const f32x8 own = stencil->values.middle->row[y];
    f32x8 sum = stencil->dirichlet->row[y] * own;
    EACH_SIDE (side)
        sum += face_row(stencil->weights, side, y) * (own - neighbor_row(&stencil->values, side, y));
    return sum;
}

static void assemble(const fluid *fluid, level_block *finest, f32x8 *cells)
{
    const block *blocks = fluid->blocks.at;
    const uint32_t index = finest->children[0];
    block *block = &fluid->blocks.at[index];
    const neighborhood liquid_fraction = NEIGHBORHOOD(blocks, index, liquid_fraction),
                       pressure = NEIGHBORHOOD(blocks, index, pressure);
    const neighborhood solid_fraction = NEIGHBORHOOD(blocks, index, cover->solid_fraction);
    const neighborhood solid_faces[2] = {NEIGHBORHOOD(blocks, index, cover->face_solid_fraction[0]),
                                         NEIGHBORHOOD(blocks, index, cover->face_solid_fraction[1])};
    const neighborhood coefficients[2] = {NEIGHBORHOOD(blocks, index, coefficient[0]),
                                          NEIGHBORHOOD(blocks, index, coefficient[1])};
    const neighborhood velocities[2] = {NEIGHBORHOOD(blocks, index, velocity[0]),
                                        NEIGHBORHOOD(blocks, index, velocity[1])};
    const vec gravity_change = vec_scale(fluid->rules.gravity, fluid->rules.seconds);
    const float gain = VOLUME_GAIN * (float)fluid->width / fluid->rules.seconds;

    prefetch_links(block);
    prefetch_links(&blocks[block->neighbors[DOWN]]);
    prefetch_border(&liquid_fraction, DOWN);
    prefetch_border(&pressure, DOWN);
    prefetch_border(&coefficients[1], DOWN);
    prefetch_border(&velocities[1], DOWN);
    const walls *later = later_walls(fluid, block);
    for (int y = 0; y < BLOCK; y++) {
        prefetch_walls(later->open, y);
        prefetch_walls(later->open_volume, y);
        PREFETCH_FIELDS(block, coefficient[0], coefficient[1], y);
        PREFETCH_FIELDS(block, velocity[0], liquid_fraction, y);
        prefetch_row(&block->pressure, y);
        PREFETCH_FIELDS(block, search_direction, a_times_p, y);
        prefetch_level_block(finest, PREFETCH_BLOCKS, y);
        const i32x8 liquid = is_liquid(block->liquid_fraction.row[y]);
        f32x8 dirichlet = splat(0), diagonal = splat(0), flow = block->cover->divergence.row[y];
        i32x8 at_surface = {0};
        EACH_SIDE (side) {
            const f32x8 open = open_fraction(block->walls->open[side].row[y], face_row(solid_faces, side, y));
            const f32x8 weight = only(liquid, open * face_row(coefficients, side, y)),
                        other = neighbor_row(&liquid_fraction, side, y);
            const f32x8 speed =
                open * (face_row(velocities, side, y) + (side < UP ? gravity_change.x : gravity_change.y));
            flow += (side == LEFT || side == UP ? -speed : speed) +
                    weight * (block->pressure.row[y] - neighbor_row(&pressure, side, y));
            dirichlet += only(~is_liquid(other), weight);
            diagonal += weight;
            at_surface |=
                is_positive(open) &
                less(other, SUBMERGED_FRACTION - PORE_SLACK * neighbor_row(&solid_fraction, side, y));
            if (side == LEFT || side == UP)
                finest->weight[side / 2].row[y] = only(is_liquid(other), weight);
        }
        const i32x8 active = is_positive(diagonal);
        const f32x8 volume = open_volume_row(block->walls, y) * (1 - block->cover->solid_fraction.row[y]);
        const f32x8 excess = block->liquid_fraction.row[y] - 1,
                    noise = clamp8(excess, splat(-VOLUME_NOISE), splat(VOLUME_NOISE));
        const f32x8 max_error = MAX_VOLUME_ERROR + block->cover->solid_fraction.row[y] * MAX_COVERED_ERROR;
        const f32x8 error =
            clamp8(excess - noise * (1 - NOISE_CORRECTED), only(~at_surface, -max_error), max_error);
        finest->dirichlet.row[y] = only(active, dirichlet + COMPRESSIBILITY);
        finest->inverse_diagonal.row[y] = only(active, 1 / (diagonal + COMPRESSIBILITY));
        finest->residual.row[y] =
            only(active, error * volume * gain - flow - block->pressure.row[y] * COMPRESSIBILITY);
        block->search_direction.row[y] = block->a_times_p.row[y] = splat(0);
        *cells += only(active, splat(1));
    }
}

// The V-cycle knows nothing of the bodies' responses, so it would take a heap of pebbles for rock, and
// correct the pressure there by far too much. It is told instead that they give way as liquid does.
static void soften_pebbles(const fluid *fluid, level_block *finest)
{
    const block *blocks = fluid->blocks.at;
    const uint32_t index = finest->children[0];
    block *block = &fluid->blocks.at[index];
    const neighborhood liquid_fraction = NEIGHBORHOOD(blocks, index, liquid_fraction);
    const neighborhood solid_faces[2] = {NEIGHBORHOOD(blocks, index, cover->face_solid_fraction[0]),
                                         NEIGHBORHOOD(blocks, index, cover->face_solid_fraction[1])};
    const neighborhood coefficients[2] = {NEIGHBORHOOD(blocks, index, coefficient[0]),
                                          NEIGHBORHOOD(blocks, index, coefficient[1])};
    for (int y = 0; y < BLOCK; y++) {
        const i32x8 active = is_positive(finest->inverse_diagonal.row[y]);
        const f32x8 compliance = only(active, block->own_cover.solid_fraction.row[y] * HEAP_COMPLIANCE);
        f32x8 diagonal = COMPRESSIBILITY + compliance;
        finest->dirichlet.row[y] += compliance;
        EACH_SIDE (side) {
            const f32x8 coefficient = only(active, face_row(coefficients, side, y));
            const f32x8 weight =
                open_fraction(block->walls->open[side].row[y], face_row(solid_faces, side, y)) * coefficient;
            const f32x8 added = block->own_cover.mobile_fraction[side].row[y] * coefficient;
            const i32x8 to_liquid = is_liquid(neighbor_row(&liquid_fraction, side, y));
            block->own_cover.true_weight[side].row[y] = weight;
            diagonal += weight + added;
            finest->dirichlet.row[y] += only(~to_liquid, added);
            if (side == LEFT || side == UP)
                finest->weight[side / 2].row[y] += only(to_liquid, added);
        }
        finest->inverse_diagonal.row[y] = only(active, 1 / diagonal);
    }
}

void KERNEL(sl_assemble)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_span(fluid, job);
    sl_link_level_blocks(fluid, own);
    f32x8 cells = splat(0);
    for (uint32_t i = own.first; i < own.end; i++) {
        level_block *finest = &fluid->levels[0].blocks.at[i];
        assemble(fluid, finest, &cells);
        if (fluid->blocks.at[finest->children[0]].has_pebbles)
            soften_pebbles(fluid, finest);
    }
    fluid->workspaces.at[job].sums[SUM_CELLS] = sum8(cells);
}

// The first Jacobi step starts from zero, so it needs no neighbours.
LANE_FUNCTION void first_guess(level_block *block, int y)
{
    block->guess[!RESULT].row[y] =
        block->residual.row[y] * block->inverse_diagonal.row[y] * LOW_JACOBI_WEIGHT;
}

void KERNEL(sl_begin_cycle)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        level_block *finest = &fluid->levels[0].blocks.at[i];
        if (fluid->coupled_bodies.count > 0)
            KERNEL(sl_add_response_flow)(fluid, finest->children[0], -1, &finest->residual);
        for (int y = 0; y < BLOCK; y++) {
            f32x8 *pressure = &fluid->blocks.at[finest->children[0]].pressure.row[y];
            *pressure = only(is_positive(finest->inverse_diagonal.row[y]), *pressure);
            first_guess(finest, y);
        }
    }
}

LANE_FUNCTION void smooth(const fluid *fluid, uint32_t job, int from, float weight)
{
    level_block *blocks = fluid->levels[fluid->current_level].blocks.at;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        const stencil stencil = stencil_of(blocks, i, from);
        level_block *block = &blocks[i];
#pragma GCC unroll 8
        for (int y = 0; y < BLOCK; y++) {
            prefetch_level_block(block, PREFETCH_BLOCKS, y);
            block->guess[!from].row[y] =
                block->guess[from].row[y] +
                (block->residual.row[y] - outflow(&stencil, y)) * (block->inverse_diagonal.row[y] * weight);
        }
    }
}

void KERNEL(sl_smooth_down)(void *context, uint32_t job)
{
    smooth(context, job, !RESULT, HIGH_JACOBI_WEIGHT);
}

void KERNEL(sl_smooth_up)(void *context, uint32_t job)
{
    smooth(context, job, RESULT, HIGH_JACOBI_WEIGHT);
}

void KERNEL(sl_finish_cycle)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    smooth(fluid, job, !RESULT, LOW_JACOBI_WEIGHT);
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end && fluid->current_level > 0; i++) {
        const level_block *parent = &fluid->levels[fluid->current_level].blocks.at[i];
        for (int corner = 0; corner < CORNERS; corner++) {
            level_block *child = &fluid->levels[fluid->current_level - 1].blocks.at[parent->children[corner]];
            for (int y = 0; y < BLOCK && parent->children[corner]; y++) {
                const f32x8 row = parent->guess[RESULT].row[corner / 2 * BLOCK / 2 + y / 2];
                child->guess[RESULT].row[y] += only(is_positive(child->inverse_diagonal.row[y]),
                                                    each_twice(corner & 1 ? high_half(row) : low_half(row)));
            }
        }
    }
}

// Stores the four coarse cells that rows `y` and `y + 1` of a child block become in its parent.
LANE_FUNCTION void put_half(field *field, int corner, int y, f32x4 half)
{
    memcpy(&field->at[(corner / 2 * BLOCK / 2 + y / 2) * BLOCK + corner % 2 * BLOCK / 2], &half, sizeof half);
}

void KERNEL(sl_restrict)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const level_block *finer = fluid->levels[fluid->current_level - 1].blocks.at;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        level_block *parent = &fluid->levels[fluid->current_level].blocks.at[i];
        parent->residual = (field){0};
        for (int corner = 0; corner < CORNERS; corner++) {
            if (!parent->children[corner])
                continue;
            const stencil stencil = stencil_of(finer, parent->children[corner], RESULT);
            const field *residual = &finer[parent->children[corner]].residual;
#pragma GCC unroll 4
            for (int y = 0; y < BLOCK; y += 2) {
                prefetch_level_block(&finer[parent->children[corner]], 2 * (size_t)PREFETCH_BLOCKS, y);
                prefetch_level_block(&finer[parent->children[corner]], 2 * (size_t)PREFETCH_BLOCKS, y + 1);
                put_half(&parent->residual, corner, y,
                         pair_sums((residual->row[y] - outflow(&stencil, y)) +
                                   (residual->row[y + 1] - outflow(&stencil, y + 1))));
            }
        }
        for (int y = 0; y < BLOCK; y++)
            first_guess(parent, y);
    }
}

// A coarse face is the two fine ones along it, so walls and densities carry through to every level.
void KERNEL(sl_coarsen)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const level_block *finer = fluid->levels[fluid->current_level - 1].blocks.at;
    const span own = job_span(fluid, job);
    sl_link_level_blocks(fluid, own);
    f32x8 deep_cells = splat(0);
    for (uint32_t i = own.first; i < own.end; i++) {
        level_block *parent = &fluid->levels[fluid->current_level].blocks.at[i];
        for (int corner = 0; corner < CORNERS; corner++) {
            const uint32_t child = parent->children[corner];
            const neighborhood weights[2] = {NEIGHBORHOOD(finer, child, weight[0]),
                                             NEIGHBORHOOD(finer, child, weight[1])};
            for (int y = 0; y < BLOCK; y += 2) {
                prefetch_level_block(&finer[child], 2 * (size_t)PREFETCH_BLOCKS, y / 2);
                const f32x4 left =
                    even_lanes(face_row(weights, LEFT, y) + face_row(weights, LEFT, y + 1)) * COARSE_SCALE;
                const f32x8 rights = face_row(weights, RIGHT, y) + face_row(weights, RIGHT, y + 1);
                const f32x4 right = even_lanes(from_right(rights, rights)) * COARSE_SCALE;
                const f32x4 top = pair_sums(face_row(weights, UP, y)) * COARSE_SCALE,
                            bottom = pair_sums(face_row(weights, DOWN, y + 1)) * COARSE_SCALE;
                const f32x4 dirichlet =
                    pair_sums(finer[child].dirichlet.row[y] + finer[child].dirichlet.row[y + 1]) *
                    COARSE_SCALE;
                put_half(&parent->weight[0], corner, y, left);
                put_half(&parent->weight[1], corner, y, top);
                put_half(&parent->dirichlet, corner, y, dirichlet);
                put_half(&parent->inverse_diagonal, corner, y, (left + right) + (top + bottom) + dirichlet);
            }
        }
        for (int y = 0; y < BLOCK; y++) {
            const f32x8 diagonal = parent->inverse_diagonal.row[y];
            parent->inverse_diagonal.row[y] =
                only(is_positive(diagonal), 1 / max8(diagonal, splat(MIN_COARSE_DIAGONAL)));
            deep_cells += only(less(parent->dirichlet.row[y], diagonal * SHALLOW_FRACTION), splat(1));
        }
    }
    fluid->workspaces.at[job].sums[SUM_DEEP_CELLS] = sum8(deep_cells);
}

// The same as `outflow`, for a block whose stencil has been softened. The field is zero in the air.
LANE_FUNCTION f32x8 true_outflow(const body_cover *cover, const neighborhood *values, int y)
{
    const f32x8 own = values->middle->row[y];
    f32x8 sum = own * (COMPRESSIBILITY + cover->solid_fraction.row[y] * HEAP_COMPLIANCE);
    EACH_SIDE (side)
        sum += cover->true_weight[side].row[y] * (own - neighbor_row(values, side, y));
    return sum;
}

void KERNEL(sl_multiply)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const level_block *blocks = fluid->levels[0].blocks.at;
    const span own = job_span(fluid, job);
    f32x8 residual = splat(0), a_times_z = splat(0);
    for (uint32_t i = own.first; i < own.end; i++) {
        const stencil stencil = stencil_of(blocks, i, RESULT);
        block *block = &fluid->blocks.at[blocks[i].children[0]];
        const bool softened = block->has_pebbles;
#pragma GCC unroll 8
        for (int y = 0; y < BLOCK; y++) {
            const f32x8 flow =
                softened ? true_outflow(&block->own_cover, &stencil.values, y) : outflow(&stencil, y);
            block->a_times_z.row[y] = flow;
            residual += blocks[i].guess[RESULT].row[y] * blocks[i].residual.row[y];
            a_times_z += blocks[i].guess[RESULT].row[y] * flow;
        }
    }
    fluid->workspaces.at[job].sums[SUM_R_Z] = sum8(residual);
    fluid->workspaces.at[job].sums[SUM_Z_A_Z] = sum8(a_times_z);
}

// A p follows the same recurrence as p, which saves a second multiplication by A.
void KERNEL(sl_update_solution)(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const float alpha = fluid->alpha, beta = fluid->beta;
    const span own = job_span(fluid, job);
    for (uint32_t i = own.first; i < own.end; i++) {
        level_block *finest = &fluid->levels[0].blocks.at[i];
        block *block = &fluid->blocks.at[finest->children[0]];
        if (fluid->coupled_bodies.count > 0)
            KERNEL(sl_add_response_flow)(fluid, finest->children[0], 1, &block->a_times_z);
        for (int y = 0; y < BLOCK; y++) {
            block->search_direction.row[y] =
                finest->guess[RESULT].row[y] + block->search_direction.row[y] * beta;
            block->a_times_p.row[y] = block->a_times_z.row[y] + block->a_times_p.row[y] * beta;
            block->pressure.row[y] += block->search_direction.row[y] * alpha;
            finest->residual.row[y] -= block->a_times_p.row[y] * alpha;
            first_guess(finest, y);
        }
    }
}
