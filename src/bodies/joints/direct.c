// Finding the impulses of a cluster's rows, and which of them are at their bounds.
#include "bodies/joints/direct.h"

#include "bodies/joints/impulse.h"
#include "bodies/joints/matrix.h"

// Each row gives way by this fraction of what its bodies do, which shares the load among rows that repeat one
// another, as they do in a taut bridge. A link that carries 100 times its weight stretches about 0.01 px.
static const float REGULARIZATION = 1e-3F;

// The fraction of its error that a rigid row removes in one substep.
static const float CORRECTION = 0.25F;

enum {
    // The active set usually stands, or settles in two rounds. Later rounds only clamp, so it cannot cycle.
    RELEASING_ROUNDS = 4,
    MAX_ROUNDS = 10
};

static float softness_of(const joint_row *row)
{
    return max_f(row->compliance, REGULARIZATION * row->inverse_mass);
}

static void factor(const joint_workspace *work, cluster *cluster)
{
    sl_reset_matrix(work, cluster->nodes);
    for (uint32_t i = cluster->rows.first; i < cluster->rows.end; i++) {
        equation *equation = &work->equations.at[i];
        if (equation->clamped)
            continue;
        equation->weight = 1.0 / softness_of(&work->direct_rows.at[i]);
        sl_add_row_to_matrix(work, &work->direct_rows.at[i], equation->weight);
    }
    sl_factor_matrix(work, cluster->nodes);
    cluster->factored = true;
}

// Returns the speed that a row has yet to remove.
static float residual(const joint_row *row, const equation *equation, const f32x4 *velocities)
{
    return row_speed(row, velocities) + equation->bias - equation->softening * row->impulse;
}

// Finds the change of each free row's impulse: that of its spring if the bodies kept their velocities, less
// what their response takes back.
static void find_changes(const joint_workspace *work, const cluster *cluster, const f32x4 *velocities)
{
    joint_node *nodes = work->nodes.at;
    for (uint32_t i = cluster->nodes.first; i < cluster->nodes.end; i++)
        nodes[i].vector = (vec3){0};
    for (uint32_t i = cluster->rows.first; i < cluster->rows.end; i++) {
        const joint_row *row = &work->direct_rows.at[i];
        equation *own = &work->equations.at[i];
        own->change = own->clamped ? 0 : own->weight * residual(row, own, velocities);
        for (int end = 0; end < 2 && !own->clamped; end++) {
            const uint32_t node = row->constraint->nodes[end];
            if (node != NO_NODE)
                nodes[node].vector =
                    vec3_add(nodes[node].vector, vec3_scale(vec3_of(row->jacobians[end]), own->change));
        }
    }
    sl_solve_matrix(work, cluster->nodes);
    for (uint32_t i = cluster->rows.first; i < cluster->rows.end; i++) {
        const joint_row *row = &work->direct_rows.at[i];
        equation *own = &work->equations.at[i];
        for (int end = 0; end < 2 && !own->clamped; end++) {
            const uint32_t node = row->constraint->nodes[end];
            if (node != NO_NODE)
                own->change -= own->weight * vec3_dot(vec3_of(row->jacobians[end]), nodes[node].vector);
        }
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
    equation->softening = row->law == ROW_SOFT ? softness_of(row) : 0;
    if (row->law != ROW_RIGID)
        return;
    if (row_is_slack(row)) {
        equation->bias += row->error / seconds;
    } else if (use_bias) {
        equation->bias += clamp_f(row->error * CORRECTION / seconds, -MAX_PULL_SPEED, MAX_PULL_SPEED);
        equation->softening = softness_of(row);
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
        find_changes(work, cluster, velocities);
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
