// Factoring a cluster's matrix, and finding which of its rows are at their bounds.
#include "bodies/joints/direct.h"

#include "bodies/joints/impulse.h"

// Each diagonal entry is raised by this fraction, which keeps the matrix regular when rows repeat one
// another, as they do in a taut bridge. A link that carries 100 times its weight stretches about 0.01 px.
static const float REGULARIZATION = 1e-3F;

// The same, in a group that is solved one cluster at a time. That does not converge within a substep, and
// stiffer rows would then overshoot and shake the group apart.
static const float SPLIT_REGULARIZATION = 0.1F;

// The fraction of its error that a rigid row removes in one substep.
static const float CORRECTION = 0.25F;

enum {
    // The active set usually stands, or settles in two rounds. Later rounds only clamp, so it cannot cycle.
    RELEASING_ROUNDS = 4,
    MAX_ROUNDS = 10
};

// Returns how much a unit impulse of one row slows another.
static double coupling(const joint_row *a, const joint_row *b)
{
    double sum = 0;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (a->constraint->ends[i] == b->constraint->ends[j])
                sum += velocity_along(a->jacobians[i], impulse_response(b, j));
    return sum;
}

static float diagonal_softness(const joint_row *row, const equation *equation)
{
    return max_f(row->compliance,
                 (equation->split ? SPLIT_REGULARIZATION : REGULARIZATION) * row->inverse_mass);
}

// Returns a row of L, whose entry 0 is that of its first column.
static double *entries_of(const joint_workspace *work, const equation *equation)
{
    return equation->first_entry > 0 ? work->entries.at + equation->first_entry : work->entries.at;
}

static void factor_row(const joint_workspace *work, uint32_t index)
{
    const joint_row *rows = work->direct_rows.at;
    equation *equations = work->equations.at, *own = &equations[index];
    double *entries = entries_of(work, own);
    const uint32_t first = own->first_column;
    // The entries first hold the row of L D.
    for (uint32_t column = first; column < index; column++) {
        const equation *above = &equations[column];
        double sum = 0;
        if (!above->clamped) {
            const double *known = entries_of(work, above);
            sum = coupling(&rows[index], &rows[column]);
            for (uint32_t k = max_u(first, above->first_column); k < column; k++)
                sum -= entries[k - first] * known[k - above->first_column];
        }
        entries[column - first] = sum;
    }
    const double softness = diagonal_softness(&rows[index], own);
    double pivot = rows[index].inverse_mass + softness;
    for (uint32_t column = first; column < index; column++) {
        const double scaled = entries[column - first] * equations[column].inverse_pivot;
        pivot -= scaled * entries[column - first];
        entries[column - first] = scaled;
    }
    own->inverse_pivot = 1 / (pivot > softness ? pivot : softness); // only rounding can make it smaller
}

static void factor(const joint_workspace *work, cluster *cluster)
{
    for (uint32_t i = cluster->rows.first; i < cluster->rows.end; i++) {
        if (work->equations.at[i].clamped)
            work->equations.at[i].inverse_pivot = 0;
        else
            factor_row(work, i);
    }
    cluster->factored = true;
}

// Returns the speed that a row has yet to remove.
static float residual(const joint_row *row, const equation *equation, const f32x4 *velocities)
{
    return row_speed(row, velocities) + equation->bias - equation->softening * row->impulse;
}

// Finds the change of each free row's impulse, by forward and back substitution.
static void substitute(const joint_workspace *work, span rows, const f32x4 *velocities)
{
    equation *equations = work->equations.at;
    for (uint32_t i = rows.first; i < rows.end; i++) {
        equation *own = &equations[i];
        double sum = 0;
        if (!own->clamped) {
            const double *entries = entries_of(work, own);
            sum = residual(&work->direct_rows.at[i], own, velocities);
            for (uint32_t k = own->first_column; k < i; k++)
                sum -= entries[k - own->first_column] * equations[k].change;
        }
        own->change = sum;
    }
    for (uint32_t i = rows.first; i < rows.end; i++)
        equations[i].change *= equations[i].inverse_pivot;
    for (uint32_t i = rows.end; i-- > rows.first;) {
        const equation *own = &equations[i];
        const double *entries = entries_of(work, own);
        for (uint32_t k = own->first_column; k < i && !own->clamped; k++)
            equations[k].change -= entries[k - own->first_column] * own->change;
    }
}

// Clamps the rows whose change would take them past a bound. Returns true if there were any.
static bool clamp_rows(const joint_workspace *work, span rows, f32x4 *velocities)
{
    bool any = false;
    for (uint32_t i = rows.first; i < rows.end; i++) {
        joint_row *row = &work->direct_rows.at[i];
        equation *equation = &work->equations.at[i];
        const double impulse = row->impulse + equation->change;
        if (equation->clamped || (impulse >= row->min_impulse && impulse <= row->max_impulse))
            continue;
        set_impulse(row, impulse < row->min_impulse ? row->min_impulse : row->max_impulse, velocities);
        equation->clamped = any = true;
    }
    return any;
}

static bool can_act(const joint_row *row)
{
    return row->min_impulse < row->max_impulse &&
           (row->compliance > 0 || REGULARIZATION * row->inverse_mass > 0);
}

// Frees the clamped rows that pull away from their bounds. Returns true if there were any.
static bool release_rows(const joint_workspace *work, span rows, const f32x4 *velocities)
{
    bool any = false;
    for (uint32_t i = rows.first; i < rows.end; i++) {
        const joint_row *row = &work->direct_rows.at[i];
        equation *equation = &work->equations.at[i];
        if (!equation->clamped || !can_act(row))
            continue;
        const float speed = residual(row, equation, velocities);
        if ((speed > 0 && row->impulse < row->max_impulse) ||
            (speed < 0 && row->impulse > row->min_impulse)) {
            equation->clamped = false;
            any = true;
        }
    }
    return any;
}

static void set_target(const joint_row *row, equation *equation, const f32x4 *velocities, bool use_bias)
{
    const float seconds = row->constraint->seconds;
    equation->bias = row->bias + sl_curving_speed(row, velocities);
    equation->softening = row->law == ROW_SOFT ? diagonal_softness(row, equation) : 0;
    if (row->law != ROW_RIGID)
        return;
    if (row_is_slack(row)) {
        equation->bias += row->error / seconds;
    } else if (use_bias) {
        equation->bias += clamp_f(row->error * CORRECTION / seconds, -MAX_PULL_SPEED, MAX_PULL_SPEED);
        equation->softening = diagonal_softness(row, equation);
    }
}

void sl_solve_cluster(const joint_workspace *work, cluster *cluster, f32x4 *velocities,
                      const f32x4 *estimates, bool use_bias)
{
    const span span = cluster->rows;
    joint_row *rows = work->direct_rows.at;
    equation *equations = work->equations.at;
    for (uint32_t i = span.first; i < span.end; i++) {
        set_target(&rows[i], &equations[i], estimates, use_bias);
        if (use_bias)
            equations[i].clamped = !can_act(&rows[i]) || rows[i].impulse <= rows[i].min_impulse ||
                                   rows[i].impulse >= rows[i].max_impulse;
    }
    cluster->factored &= !use_bias;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!cluster->factored)
            factor(work, cluster);
        substitute(work, span, velocities);
        if (!clamp_rows(work, span, velocities)) {
            for (uint32_t i = span.first; i < span.end; i++)
                if (!equations[i].clamped)
                    set_impulse(&rows[i], (float)(rows[i].impulse + equations[i].change), velocities);
            if (round >= RELEASING_ROUNDS || !release_rows(work, span, velocities))
                return;
        }
        cluster->factored = false;
    }
}
