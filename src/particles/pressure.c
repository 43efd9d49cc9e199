// Conjugate gradients, preconditioned by one multigrid V-cycle and warm started from the last step's
// pressure.
#include "particles/pressure.h"

#include "particles/body_pressure.h"
#include "particles/coupled_bodies.h"
#include "particles/levels.h"
#include "particles/multigrid.h"

enum {
    MAX_ITERATIONS = 40 // bounds the time of a step in which the solve does not converge
};

// In px/s. The solve ends after an iteration that began with a mean error of velocity below this.
static const double TOLERANCE = 1.5;
// The curvature along a search direction is found as a difference. If less than this fraction is left, it is
// mostly rounding, and a step by it could be wildly too long. The search then starts afresh.
static const double MIN_CURVATURE_LEFT = 1e-3;

static uint32_t level_jobs(const fluid *fluid, uint32_t level)
{
    return divide_up(fluid->levels[level].blocks.count - 1, LEVEL_BLOCKS_PER_JOB);
}

static void run_on_level(fluid *fluid, uint32_t level, job_function *function)
{
    fluid->current_level = level;
    sl_jobs_run(fluid->particles->terrain->jobs, level == 0 ? "particles.pressure" : "particles.coarse",
                function, fluid, level_jobs(fluid, level));
}

#define RUN(fluid, level, kernel)                                                                            \
    run_on_level(fluid, level, PICK_KERNEL((fluid)->particles->terrain->jobs, kernel))

static double total(const fluid *fluid, uint32_t level, int which)
{
    double sum = 0;
    for (uint32_t job = 0; job < level_jobs(fluid, level); job++)
        sum += (double)fluid->workspaces.at[job].sums[which];
    return sum;
}

static void run_on_bodies(fluid *fluid, job_function *function)
{
    sl_jobs_run(fluid->particles->terrain->jobs, "particles.bodies", function, fluid, body_jobs(fluid));
}

#define RUN_ON_BODIES(fluid, kernel)                                                                         \
    run_on_bodies(fluid, PICK_KERNEL((fluid)->particles->terrain->jobs, kernel))

// Multiplies z by A, and returns the dot product of the two.
static double multiply(fluid *fluid)
{
    RUN(fluid, 0, sl_multiply);
    RUN_ON_BODIES(fluid, sl_respond_to_result);
    double sum = total(fluid, 0, SUM_Z_A_Z);
    for (uint32_t job = 0; job < body_jobs(fluid); job++)
        sum += (double)fluid->body_sums.at[job];
    return sum;
}

static void v_cycle(fluid *fluid)
{
    for (uint32_t level = 0; level < fluid->level_count; level++) {
        if (level > 0)
            RUN(fluid, level, sl_restrict);
        RUN(fluid, level, sl_smooth_down);
    }
    for (uint32_t level = fluid->level_count; level-- > 0;) {
        RUN(fluid, level, sl_smooth_up);
        RUN(fluid, level, sl_finish_cycle);
    }
}

// Runs conjugate gradients in the form of Chronopoulos and Gear, which needs one round of dot products in
// each iteration.
static void iterate(fluid *fluid)
{
    const double target_rho = TOLERANCE * TOLERANCE * total(fluid, 0, SUM_CELLS);
    double last_rho = 0, alpha = 1;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        v_cycle(fluid);
        const double z_a_z = multiply(fluid);
        const double rho = total(fluid, 0, SUM_R_Z);
        if (!(rho > 0 && z_a_z > 0))
            return; // the residual is already at the limit of precision
        double beta = iteration > 0 ? rho / last_rho : 0, curvature = z_a_z - beta * rho / alpha;
        if (curvature < MIN_CURVATURE_LEFT * z_a_z) {
            beta = 0;
            curvature = z_a_z;
        }
        alpha = rho / curvature;
        last_rho = rho;
        fluid->alpha = (float)alpha;
        fluid->beta = (float)beta;
        RUN(fluid, 0, sl_update_solution);
        if (rho <= target_rho)
            return;
    }
}

// Adds levels until the last has only cells that are near a surface, or sealed pockets of one cell. Returns
// false if memory runs out.
static bool coarsen(fluid *fluid)
{
    for (uint32_t level = 1; level < MAX_MULTIGRID_LEVELS; level++) {
        if (!sl_add_coarser_level(fluid))
            return false;
        RUN(fluid, level, sl_coarsen);
        if (total(fluid, level, SUM_DEEP_CELLS) == 0)
            break;
    }
    return true;
}

bool sl_solve_pressure(fluid *fluid)
{
    if (!sl_build_finest_level(fluid) || !sl_list_coupled_bodies(fluid))
        return false;
    RUN(fluid, 0, sl_assemble);
    if (!coarsen(fluid))
        return false;
    RUN_ON_BODIES(fluid, sl_respond_to_pressure);
    RUN(fluid, 0, sl_begin_cycle);
    iterate(fluid);
    RUN_ON_BODIES(fluid, sl_find_immersions);
    return true;
}
