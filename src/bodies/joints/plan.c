// Joints that are linked through dynamic bodies form a group. Groups share nothing that the solver writes, so
// a block takes whole groups, and the result does not depend on the threads.
//
// Each group is listed breadth first. That keeps the direct solver's matrix sparse: see matrix.h.
#include "bodies/joints/plan.h"

#include "bodies/joints/joints.h"
#include "bodies/joints/kinds.h"
#include "bodies/joints/matrix.h"
#include "bodies/solver/solver_body.h"

enum {
    JOINTS_PER_BLOCK = 32, // at least, so that a block is worth handing to another thread
    // A body with more joints than this is a hub. Solved one at a time, they would shake it apart.
    MAX_PLAIN_JOINTS = 8
};

static bool is_awake(const bodies *bodies, uint32_t slot)
{
    return slot != NO_SLOT && bodies_set_of(bodies, slot) == SET_AWAKE;
}

// Returns null unless the slot holds an awake dynamic body.
static body_mark *mark_of(const stepper *stepper, uint32_t slot)
{
    const bodies *bodies = stepper->bodies;
    return is_awake(bodies, slot) && bodies_at(bodies, slot)->inverse_mass > 0
               ? &stepper->joints.marks.at[bodies_index_of(bodies, slot)]
               : NULL;
}

// Lists the joints of a body that are not listed yet. False means no memory.
static bool visit_body(stepper *stepper, uint32_t slot)
{
    const bodies *bodies = stepper->bodies;
    body_mark *mark = mark_of(stepper, slot);
    if (!mark || mark->visited)
        return true;
    mark->visited = true;
    for (uint32_t link = bodies->cold.at[slot].joints; link != 0;) {
        joint *joint = &bodies->components.joints.at[link - 1];
        const int end = joint->ends[0] != slot;
        const body_mark *other = mark_of(stepper, joint->ends[!end]);
        if (!(other && other->visited) &&
            !ARRAY_PUSH(bodies->heap, stepper->joint_constraints,
                        sl_make_constraint(bodies, joint, stepper->substep_seconds)))
            return false;
        link = joint->next[end];
        mark->joints++;
    }
    return true;
}

// Returns the number of a joint's rows, which does not depend on its pose.
static uint32_t count_rows(joint_constraint *constraint)
{
    joint_row rows[MAX_JOINT_ROWS];
    rows[0].impulse = rows[1].impulse = 0;
    constraint->rows = rows;
    kind_of(constraint->joint)->add_rows(constraint);
    constraint->rows = NULL;
    return constraint->row_count;
}

// Both of the joint's bodies must have been visited.
static bool is_direct(const stepper *stepper, const joint *joint)
{
    bool on_hub = false;
    for (int end = 0; end < 2; end++) {
        const body_mark *mark = mark_of(stepper, joint->ends[end]);
        on_hub |= mark && mark->joints > MAX_PLAIN_JOINTS;
    }
    return kind_of(joint)->direct || (on_hub && joint->kind != SILT_JOINT_SPRING);
}

// Gives a direct joint's bodies their nodes. False means no memory.
static bool add_nodes(stepper *stepper, joint_constraint *constraint)
{
    joint_workspace *work = &stepper->joints;
    constraint->closes_loop = true;
    for (int end = 0; end < 2; end++) {
        body_mark *mark = mark_of(stepper, constraint->joint->ends[end]);
        constraint->closes_loop &= mark && mark->node != 0;
        if (mark && mark->node == 0) {
            if (!ARRAY_RESIZE(stepper->bodies->heap, work->nodes, work->nodes.count + 1))
                return false;
            work->nodes.at[work->nodes.count - 1].mass = 1.0 / constraint->inverse_masses[end];
            mark->node = work->nodes.count;
        }
        constraint->nodes[end] = mark ? mark->node - 1 : NO_NODE;
    }
    return true;
}

// Makes a cluster of a group's direct joints. If that would be too dense, the joints that close loops are
// left to be solved one row at a time. False means no memory.
static bool add_cluster(stepper *stepper, span group, span nodes)
{
    joint_workspace *work = &stepper->joints;
    heap *heap = stepper->bodies->heap;
    joint_constraint *constraints = stepper->joint_constraints.at;
    link_outcome outcome =
        nodes.end > nodes.first ? sl_find_links(work, heap, nodes, constraints, group) : LINKS_FOUND;
    if (outcome == LINKS_TOO_DENSE) {
        for (uint32_t i = group.first; i < group.end; i++)
            constraints[i].direct &= !constraints[i].closes_loop;
        outcome = sl_find_links(work, heap, nodes, constraints, group);
    }
    span rows = {work->equations.count, work->equations.count};
    for (uint32_t i = group.first; i < group.end; i++) {
        if (constraints[i].direct)
            rows.end += count_rows(&constraints[i]);
        else
            work->single_rows.count += count_rows(&constraints[i]);
    }
    return outcome == LINKS_FOUND && ARRAY_RESIZE(heap, work->equations, rows.end) &&
           (rows.end == rows.first || ARRAY_PUSH(heap, work->clusters, (cluster){rows, nodes, false}));
}

// Lists the group that a body belongs to, unless it is listed already, and adds it to the newest block.
static bool add_group(stepper *stepper, uint32_t slot)
{
    joint_workspace *work = &stepper->joints;
    const uint32_t first = stepper->joint_constraints.count, first_cluster = work->clusters.count;
    const uint32_t first_node = work->nodes.count;
    if (!visit_body(stepper, slot))
        return false;
    if (stepper->joint_constraints.count == first)
        return true;
    const bool has_room =
        work->blocks.count > 0 &&
        first - work->blocks.at[work->blocks.count - 1].constraints.first < JOINTS_PER_BLOCK;
    if (!has_room && !ARRAY_PUSH(stepper->bodies->heap, work->blocks,
                                 (joint_block){.constraints.first = first, .clusters.first = first_cluster}))
        return false;
    joint_block *block = &work->blocks.at[work->blocks.count - 1];
    for (uint32_t i = first; i < stepper->joint_constraints.count; i++) {
        joint_constraint *constraint = &stepper->joint_constraints.at[i];
        const joint *joint = constraint->joint;
        block->has_springs |= joint->kind == SILT_JOINT_SPRING;
        for (int end = 0; end < 2 && joint->ends[end] != NO_SLOT; end++)
            constraint->spring.has_contacts[end] =
                bodies_at(stepper->bodies, joint->ends[end])->flags & BODY_IN_SOLVER;
        if (!visit_body(stepper, joint->ends[0]) || !visit_body(stepper, joint->ends[1]))
            return false;
        constraint = &stepper->joint_constraints.at[i]; // the array may have moved
        constraint->direct = is_direct(stepper, joint);
        if (constraint->direct && !add_nodes(stepper, constraint))
            return false;
    }
    if (!add_cluster(stepper, (span){first, stepper->joint_constraints.count},
                     (span){first_node, work->nodes.count}))
        return false;
    block->constraints.end = stepper->joint_constraints.count;
    block->clusters.end = work->clusters.count;
    return true;
}

static bool add_groups(stepper *stepper)
{
    if (!sl_list_awake_joints(stepper->bodies, &stepper->awake_joints))
        return false;
    const joint *joints = stepper->bodies->components.joints.at;
    for (uint32_t i = 0; i < stepper->awake_joints.count; i++)
        for (int end = 0; end < 2; end++)
            if (!add_group(stepper, joints[stepper->awake_joints.at[i]].ends[end]))
                return false;
    return true;
}

// Gives each constraint its rows and its solver bodies.
static void place_constraints(stepper *stepper, band *band)
{
    const bodies *bodies = stepper->bodies;
    uint32_t single_rows = 0, direct_rows = 0;
    for (uint32_t i = 0; i < stepper->joint_constraints.count; i++) {
        joint_constraint *constraint = &stepper->joint_constraints.at[i];
        const joint *joint = constraint->joint;
        if (constraint->direct) {
            constraint->rows = &stepper->joints.direct_rows.at[direct_rows];
            direct_rows += constraint->row_count;
        } else {
            constraint->rows = &stepper->joints.single_rows.at[single_rows];
            single_rows += constraint->row_count;
        }
        for (int end = 0; end < 2; end++) {
            constraint->ends[end] = band->ground;
            if (!is_awake(bodies, joint->ends[end])) {
                constraint->inverse_masses[end] = 0;
                continue;
            }
            const uint32_t index = bodies_index_of(bodies, joint->ends[end]);
            constraint->ends[end] = index;
            stepper->joints.marks.at[index] = (body_mark){0};
            add_solver_body(stepper, band, index);
        }
    }
}

void sl_plan_joints(stepper *stepper, band *band)
{
    joint_workspace *work = &stepper->joints;
    heap *heap = stepper->bodies->heap;
    work->blocks.count = work->clusters.count = work->equations.count = work->nodes.count = 0;
    work->link_nodes.count = work->single_rows.count = 0;
    reset_solver_bodies(stepper, band);
    const bool planned = ARRAY_RESERVE_ZEROED(heap, work->marks, awake_set(stepper)->bodies.count) &&
                         add_groups(stepper) &&
                         ARRAY_RESERVE(heap, work->single_rows, work->single_rows.count) &&
                         ARRAY_RESERVE(heap, work->direct_rows, work->equations.count) &&
                         ARRAY_RESERVE(heap, band->members, 2 * (size_t)stepper->joint_constraints.count);
    if (planned) {
        place_constraints(stepper, band);
        return;
    }
    ARRAY_FREE(heap, work->marks); // so that they are zero again
    work->single_rows.count = work->blocks.count = stepper->joint_constraints.count = 0;
}
