// The pressure solve: conjugate gradients, preconditioned by one multigrid V-cycle and started from the last
// step's pressure.
//
// Bodies are part of the equation. Pressure moves a body, and its motion moves liquid; were the first applied
// only afterwards, a light body would be thrown out of the water.
#include "particles/multigrid.h"

enum {
    MAX_ITERATIONS = 40,
    MESHES_IN_A_BLOCK = 3 // it takes this many more to bring one block down to one cell
};

// The solve ends once the error that its last iteration faced was under this, as a mean speed in px/s.
static const double TOLERANCE = 1.5;

static bool start_mesh(fluid *fluid, mesh *mesh, uint32_t count)
{
    if (count + 1 > mesh->blocks.capacity) {
        ARRAY_FREE(fluid->heap, mesh->blocks);
        if (!ARRAY_RESERVE(fluid->heap, mesh->blocks, count + count / 10 + 1) || !mesh->blocks.at)
            return false;
        mesh->blocks.at[0] = (mesh_block){0};
    }
    mesh->blocks.count = 1;
    return true;
}

static void link_mesh(mesh *mesh)
{
    sl_link_blocks(&mesh->blocks.at->key, mesh->blocks.at->near, sizeof(mesh_block), mesh->blocks.count);
}

static bool build_finest(fluid *fluid)
{
    uint32_t count = 0;
    for (uint32_t i = 1; i < fluid->blocks.count; i++)
        count += fluid->blocks.at[i].liquid;
    mesh *mesh = &fluid->meshes[0];
    if (!start_mesh(fluid, mesh, count))
        return false;
    for (uint32_t i = 1; i < fluid->blocks.count; i++) {
        block *block = &fluid->blocks.at[i];
        if (!block->liquid)
            continue;
        block->mesh = mesh->blocks.count++;
        mesh->blocks.at[block->mesh].key = block->key;
        mesh->blocks.at[block->mesh].children[0] = i;
    }
    link_mesh(mesh);
    return true;
}

static bool build_coarser(fluid *fluid, const mesh *finer, mesh *mesh)
{
    // Both have room for every block of the grid.
    sort_entry *order = fluid->order.at;
    const uint32_t count = finer->blocks.count - 1;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (sort_entry){finer->blocks.at[i + 1].key >> 1 & ~(UINT64_C(1) << 31), i + 1};
    sl_sort(order, count, fluid->scratch.at);
    uint32_t parents = 0;
    for (uint32_t i = 0; i < count; i++)
        parents += i == 0 || order[i].key != order[i - 1].key;
    if (!start_mesh(fluid, mesh, parents))
        return false;

    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key) {
            mesh_block *parent = &mesh->blocks.at[mesh->blocks.count++];
            parent->key = order[i].key;
            memset(parent->children, 0, sizeof parent->children);
        }
        const uint64_t key = finer->blocks.at[order[i].value].key;
        mesh->blocks.at[mesh->blocks.count - 1].children[(key & 1) | (key >> 31 & 2)] = order[i].value;
    }
    link_mesh(mesh);
    return true;
}

static bool build_meshes(fluid *fluid)
{
    if (!build_finest(fluid) || !ARRAY_RESERVE(fluid->heap, fluid->scratch, fluid->blocks.count))
        return false;
    uint32_t single = 0;
    for (fluid->mesh_count = 1; fluid->mesh_count < MAX_MESHES && single < MESHES_IN_A_BLOCK;
         fluid->mesh_count++) {
        const mesh *finer = &fluid->meshes[fluid->mesh_count - 1];
        single += finer->blocks.count <= 2;
        if (!build_coarser(fluid, finer, &fluid->meshes[fluid->mesh_count]))
            return false;
    }
    return true;
}

static uint32_t mesh_jobs(const fluid *fluid, uint32_t level)
{
    return divide_up(fluid->meshes[level].blocks.count - 1, MESH_BLOCKS_PER_JOB);
}

static void run_on_mesh(fluid *fluid, uint32_t level, job_function *function)
{
    fluid->level = level;
    sl_jobs_run(fluid->particles->terrain->jobs, level == 0 ? "particles.pressure" : "particles.coarse",
                function, fluid, mesh_jobs(fluid, level));
}

#define RUN(fluid, level, kernel)                                                                            \
    run_on_mesh(fluid, level, PICK_KERNEL((fluid)->particles->terrain->jobs, kernel))

static double total(const fluid *fluid, int which)
{
    double sum = 0;
    for (uint32_t job = 0; job < mesh_jobs(fluid, 0); job++)
        sum += (double)fluid->workspaces.at[job].sums[which];
    return sum;
}

static void v_cycle(fluid *fluid)
{
    for (uint32_t level = 0; level < fluid->mesh_count; level++) {
        if (level > 0)
            RUN(fluid, level, sl_restrict);
        RUN(fluid, level, sl_smooth_down);
    }
    for (uint32_t level = fluid->mesh_count; level-- > 0;) {
        RUN(fluid, level, sl_smooth_up);
        RUN(fluid, level, sl_finish_cycle);
    }
}

static mesh_block *coupled_mesh(const fluid *fluid, const body_coupling *rim)
{
    return &fluid->meshes[0].blocks.at[fluid->blocks.at[rim->block].mesh];
}

static bool is_active(const fluid *fluid, const body_coupling *rim)
{
    return coupled_mesh(fluid, rim)->inverse_diagonal.at[rim->cell] > 0;
}

// Leaves in `pushes` the impulse on each body, of the pressure or else of the cycle's result.
static void push_bodies(const fluid *fluid, bool of_pressure)
{
    const body_coupling *rims = fluid->couplings.at;
    const float area = (float)(fluid->width * fluid->width);
    for (uint32_t i = 0; i < fluid->couplings.count; i++)
        fluid->pushes.at[rims[i].slot] = (vec){0, 0};
    for (uint32_t i = 0; i < fluid->couplings.count; i++) {
        const field *values = of_pressure ? &fluid->blocks.at[rims[i].block].pressure
                                          : &coupled_mesh(fluid, &rims[i])->guess[RESULT];
        if (is_active(fluid, &rims[i]))
            fluid->pushes.at[rims[i].slot] = vec_add_scaled(fluid->pushes.at[rims[i].slot], rims[i].outflow,
                                                            values->at[rims[i].cell] * area);
    }
}

static float pushed_outflow(const fluid *fluid, const body_coupling *rim)
{
    return is_active(fluid, rim) ? vec_dot(rim->outflow, fluid->pushes.at[rim->slot]) * rim->inverse_mass : 0;
}

// Takes the bodies' share out of the residual.
static void couple_bodies(const fluid *fluid)
{
    push_bodies(fluid, true);
    for (uint32_t i = 0; i < fluid->couplings.count; i++) {
        const body_coupling *rim = &fluid->couplings.at[i];
        if (is_active(fluid, rim))
            coupled_mesh(fluid, rim)->residual.at[rim->cell] -= pushed_outflow(fluid, rim);
    }
}

// Adds the bodies' share to the response, and gives its product with the cycle's result.
static double respond_with_bodies(const fluid *fluid)
{
    push_bodies(fluid, false);
    double product = 0;
    for (uint32_t i = 0; i < fluid->couplings.count; i++) {
        const body_coupling *rim = &fluid->couplings.at[i];
        const float flow = pushed_outflow(fluid, rim);
        fluid->blocks.at[rim->block].response.at[rim->cell] += flow;
        product += (double)(flow * coupled_mesh(fluid, rim)->guess[RESULT].at[rim->cell]);
    }
    return product;
}

static void iterate(fluid *fluid)
{
    const double enough = TOLERANCE * TOLERANCE * total(fluid, SUM_CELLS);
    double last_energy = 0, alpha = 1;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        v_cycle(fluid);
        RUN(fluid, 0, sl_respond);
        const double energy = total(fluid, SUM_RESIDUAL), beta = iteration > 0 ? energy / last_energy : 0;
        const double curvature =
            total(fluid, SUM_RESPONSE) + respond_with_bodies(fluid) - beta * energy / alpha;
        if (!(energy > 0 && curvature > 0))
            return; // solved to the last bit
        alpha = energy / curvature;
        last_energy = energy;
        fluid->alpha = (float)alpha;
        fluid->beta = (float)beta;
        RUN(fluid, 0, sl_descend);
        if (energy <= enough)
            return;
    }
}

// Sums what the cells on each body's rim say.
static bool report_immersions(fluid *fluid)
{
    const uint32_t count = fluid->couplings.count;
    if (!ARRAY_RESERVE(fluid->heap, fluid->order, count) ||
        !ARRAY_RESERVE(fluid->heap, fluid->scratch, count))
        return false;
    push_bodies(fluid, true);
    sort_entry *order = fluid->order.at;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (sort_entry){fluid->couplings.at[i].slot, i};
    sl_sort(order, count, fluid->scratch.at);

    for (uint32_t i = 0; i < count;) {
        immersion sum = {.slot = (uint32_t)order[i].key, .impulse = fluid->pushes.at[order[i].key]};
        float rim_length = 0, wet_length = 0, sampled = 0;
        for (; i < count && order[i].key == sum.slot; i++) {
            const body_coupling *rim = &fluid->couplings.at[order[i].value];
            const block *block = &fluid->blocks.at[rim->block];
            const float length = fabsf(rim->outflow.x) + fabsf(rim->outflow.y);
            rim_length += length;
            if (!is_active(fluid, rim))
                continue;
            wet_length += length;
            if (block->density.at[rim->cell] == 0)
                continue;
            sampled += length;
            sum.density += length * block->density.at[rim->cell];
            sum.viscosity +=
                length * fluid->particles->terrain->materials
                             .defs[fluid->particles->payloads.at[block->particles.first].material]
                             .viscosity;
            sum.current = vec_add_scaled(
                sum.current, (vec){block->velocity[0].at[rim->cell], block->velocity[1].at[rim->cell]},
                length);
        }
        if (sampled == 0)
            continue;
        sum.density *= wet_length / rim_length / sampled;
        sum.viscosity /= sampled;
        sum.current = vec_scale(sum.current, 1 / sampled);
        if (!ARRAY_PUSH(fluid->heap, fluid->immersions, sum))
            return false;
    }
    return true;
}

bool sl_solve_pressure(fluid *fluid)
{
    if (!build_meshes(fluid))
        return false;
    RUN(fluid, 0, sl_assemble);
    for (uint32_t level = 1; level < fluid->mesh_count; level++)
        RUN(fluid, level, sl_coarsen);
    couple_bodies(fluid);
    RUN(fluid, 0, sl_begin_cycle);
    iterate(fluid);
    return report_immersions(fluid);
}
