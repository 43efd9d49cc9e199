// Taking the contacts through their substeps in as few phases as can be.
//
// A step is a row of sweeps over the passes: one to prepare, and then one to solve and one to relax for each
// substep. They go back and forth, so the pass that ends one sweep begins the next, and its bands do both in
// one job while their batches are in the cache. With two passes that takes 10 phases for four substeps.
//
// Bodies need no phases of their own. Each is accelerated by the first band that solves it, and is moved by
// the last, of which it is a member.
#include "bodies/solver/substeps.h"

#include "bodies/solver/prepare.h"
#include "bodies/solver/solver.h"

void sl_run_bands(stepper *stepper, const char *name, job_function *function)
{
    stepper->running = stepper->schedule.at + stepper->schedule.count;
    sl_jobs_run(stepper->bodies->jobs, name, function, stepper, stepper->schedule.count);
}

static void run_pass(stepper *stepper, const char *name, job_function *function, void *context, uint32_t pass)
{
    const uint32_t first = pass > 0 ? stepper->pass_ends.at[pass - 1] : 0;
    stepper->running = stepper->schedule.at + first;
    sl_jobs_run(stepper->bodies->jobs, name, function, context, stepper->pass_ends.at[pass] - first);
}

void sl_run_passes(stepper *stepper, const char *name, job_function *function)
{
    for (uint32_t pass = 0; pass < stepper->pass_ends.count; pass++)
        run_pass(stepper, name, function, stepper, pass);
}

// Keeps those of the bodies that a band touches which no band of an earlier pass does.
static void keep_arrivals(const stepper *stepper, band *band)
{
    const uint32_t *first_passes = stepper->first_passes.at, pass = band->pass;
    uint32_t *const touched = band->touched.at, kept = 0;
    for (uint32_t i = 0, count = band->touched.count; i < count; i++) {
        touched[kept] = touched[i];
        kept += first_passes[touched[i]] == pass;
    }
    band->touched.count = kept;
}

// Sweep 0 prepares. After that the odd ones solve, and the even ones relax.
static void take_sweep(stepper *stepper, uint32_t block, uint32_t sweep)
{
    const jobs *jobs = stepper->bodies->jobs;
    band *band = running_band(stepper, block);
    if (sweep == 0) {
        sl_prepare_band(stepper, block);
    } else if (sweep % 2 == 1) {
        if (sweep == 1 && band->pass > 0)
            keep_arrivals(stepper, band);
        accelerate_bodies(stepper, band->touched, sweep == 1);
        PICK_KERNEL(jobs, sl_solve_band)(stepper, block);
        move_bodies(stepper, band->members);
    } else {
        PICK_KERNEL(jobs, sl_relax_band)(stepper, block);
    }
    if (sweep == 2 * stepper->rules.substeps)
        sl_store_band_impulses(stepper, block);
}

// The sweeps that the bands of one pass take in one phase.
typedef struct turn {
    stepper *stepper;
    span sweeps;
} turn;

static void take_turn(void *context, uint32_t block)
{
    const turn *turn = context;
    for (uint32_t sweep = turn->sweeps.first; sweep < turn->sweeps.end; sweep++)
        take_sweep(turn->stepper, block, sweep);
}

void sl_solve_contacts(stepper *stepper)
{
    const uint32_t passes = stepper->pass_ends.count, sweeps = 2 * stepper->rules.substeps + 1;
    if (passes == 1) {
        run_pass(stepper, "bodies.solve", take_turn, &(turn){stepper, {0, sweeps}}, 0);
        return;
    }
    for (uint32_t sweep = 0; sweep < sweeps; sweep++) {
        for (uint32_t taken = sweep > 0; taken < passes; taken++) {
            const bool turns_back = taken + 1 == passes && sweep + 1 < sweeps;
            turn turn = {stepper, {sweep, sweep + 1 + turns_back}};
            run_pass(stepper, sweep == 0 ? "bodies.prepare" : "bodies.solve", take_turn, &turn,
                     sweep % 2 == 1 ? taken : passes - 1 - taken);
        }
    }
}
