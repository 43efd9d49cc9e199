// Finding which blocks of a cluster's matrix fill in, and block Gaussian elimination.
#include "bodies/joints/matrix.h"

#include "base/sort.h"

enum {
    // Eliminating a node costs the square of its links. This mean allows a square net of about 20 x 20
    // bodies.
    MAX_MEAN_COST = 256
};

// Links

// Links a node to an earlier one, unless it is already. False means no memory.
static bool add_link(joint_workspace *work, heap *heap, uint32_t from, uint32_t to)
{
    if (to == from || work->nodes.at[to].linked_from == from)
        return true;
    work->nodes.at[to].linked_from = from;
    return ARRAY_PUSH(heap, work->link_nodes, to);
}

// A node is linked to the earlier ends of its joints, and to all that its children were linked to.
static bool link_node(joint_workspace *work, heap *heap, uint32_t index, const joint_constraint *constraints)
{
    joint_node *nodes = work->nodes.at, *own = &nodes[index];
    own->links.first = work->link_nodes.count;
    for (uint32_t i = own->first_constraint; i != NO_NODE; i = constraints[i].next_of_node)
        if (!add_link(work, heap, index, min_u(constraints[i].nodes[0], constraints[i].nodes[1])))
            return false;
    for (uint32_t child = own->first_child; child != NO_NODE; child = nodes[child].next_sibling)
        for (uint32_t link = nodes[child].links.first; link < nodes[child].links.end; link++)
            if (!add_link(work, heap, index, work->link_nodes.at[link]))
                return false;
    own->links.end = work->link_nodes.count;
    if (own->links.end == own->links.first)
        return true;
    sl_sort_numbers(&work->link_nodes.at[own->links.first], own->links.end - own->links.first);
    joint_node *parent = &nodes[work->link_nodes.at[own->links.end - 1]];
    own->next_sibling = parent->first_child;
    parent->first_child = index;
    return true;
}

static void give_links(const joint_workspace *work, const joint_node *node, joint_constraint *constraints)
{
    for (uint32_t i = node->first_constraint; i != NO_NODE; i = constraints[i].next_of_node) {
        constraints[i].link = node->links.first;
        while (work->link_nodes.at[constraints[i].link] !=
               min_u(constraints[i].nodes[0], constraints[i].nodes[1]))
            constraints[i].link++;
    }
}

link_outcome sl_find_links(joint_workspace *work, heap *heap, span nodes, joint_constraint *constraints,
                           span group)
{
    for (joint_node *node = &work->nodes.at[nodes.first]; node < work->nodes.at + nodes.end; node++)
        node->first_constraint = node->first_child = node->linked_from = NO_NODE;
    for (uint32_t i = group.first; i < group.end; i++) {
        const uint32_t later = max_u(constraints[i].nodes[0], constraints[i].nodes[1]);
        if (!constraints[i].direct || later == NO_NODE)
            continue;
        constraints[i].next_of_node = work->nodes.at[later].first_constraint;
        work->nodes.at[later].first_constraint = i;
    }
    const uint32_t first_link = work->link_nodes.count;
    uint64_t cost = 0;
    for (uint32_t i = nodes.end; i-- > nodes.first;) {
        if (!link_node(work, heap, i, constraints))
            return LINKS_NO_MEMORY;
        const uint64_t count = work->nodes.at[i].links.end - work->nodes.at[i].links.first;
        cost += count * count;
        if (cost > (uint64_t)MAX_MEAN_COST * (nodes.end - nodes.first)) {
            work->link_nodes.count = first_link;
            return LINKS_TOO_DENSE;
        }
        give_links(work, &work->nodes.at[i], constraints);
    }
    return ARRAY_RESERVE(heap, work->link_blocks, work->link_nodes.count) ? LINKS_FOUND : LINKS_NO_MEMORY;
}

// Blocks

static inline void add_outer_product(mat3 *sum, f32x4 left, f32x4 right, double weight)
{
    const vec3 row = vec3_of(right);
    sum->x = vec3_add(sum->x, vec3_scale(row, weight * left[0]));
    sum->y = vec3_add(sum->y, vec3_scale(row, weight * left[1]));
    sum->z = vec3_add(sum->z, vec3_scale(row, weight * left[2]));
}

// Returns the sum of the rows of a block, each with its weight.
static inline vec3 combine_rows(const mat3 *block, double x, double y, double z)
{
    return vec3_add(vec3_add(vec3_scale(block->x, x), vec3_scale(block->y, y)), vec3_scale(block->z, z));
}

// Returns the transpose of a block times a vector.
static inline vec3 transposed_image(const mat3 *block, vec3 vector)
{
    return combine_rows(block, vector.xy[0], vector.xy[1], vector.z);
}

// Returns the transpose of `a` times `b`.
static inline mat3 transposed_product(const mat3 *a, const mat3 *b)
{
    return (mat3){combine_rows(b, a->x.xy[0], a->y.xy[0], a->z.xy[0]),
                  combine_rows(b, a->x.xy[1], a->y.xy[1], a->z.xy[1]),
                  combine_rows(b, a->x.z, a->y.z, a->z.z)};
}

static inline void subtract_transposed_product(mat3 *from, const mat3 *a, const mat3 *b)
{
    const mat3 product = transposed_product(a, b);
    from->x = vec3_sub(from->x, product.x);
    from->y = vec3_sub(from->y, product.y);
    from->z = vec3_sub(from->z, product.z);
}

static inline mat3 symmetric_inverse(const mat3 *block)
{
    const double xx = block->x.xy[0], xy = block->x.xy[1], xz = block->x.z;
    const double yy = block->y.xy[1], yz = block->y.z, zz = block->z.z;
    const double first[3] = {yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy};
    const double scale = 1 / (xx * first[0] + xy * first[1] + xz * first[2]);
    const double shared = (xy * xz - xx * yz) * scale;
    return (mat3){{{first[0] * scale, first[1] * scale}, first[2] * scale},
                  {{first[1] * scale, (xx * zz - xz * xz) * scale}, shared},
                  {{first[2] * scale, shared}, (xx * yy - xy * xy) * scale}};
}

// Elimination

void sl_reset_matrix(const joint_workspace *work, span nodes)
{
    for (joint_node *node = &work->nodes.at[nodes.first]; node < work->nodes.at + nodes.end; node++) {
        // A rim responds twice as much as its centre.
        node->diagonal = (mat3){.x.xy = {node->mass, 0}, .y.xy = {0, node->mass}, .z.z = node->mass / 2};
        for (uint32_t link = node->links.first; link < node->links.end; link++)
            work->link_blocks.at[link] = (mat3){0};
    }
}

void sl_add_row_to_matrix(const joint_workspace *work, const joint_row *row, double weight)
{
    const uint32_t *nodes = row->constraint->nodes;
    for (int end = 0; end < 2; end++)
        if (nodes[end] != NO_NODE)
            add_outer_product(&work->nodes.at[nodes[end]].diagonal, row->jacobians[end], row->jacobians[end],
                              weight);
    const int later = nodes[1] > nodes[0];
    if (nodes[later] != NO_NODE)
        add_outer_product(&work->link_blocks.at[row->constraint->link], row->jacobians[later],
                          row->jacobians[!later], weight);
}

// Afterwards a node's diagonal is inverted, and its links are multiplied by that.
void sl_factor_matrix(const joint_workspace *work, span nodes)
{
    const uint64_t *targets = work->link_nodes.at;
    mat3 *blocks = work->link_blocks.at;
    for (uint32_t i = nodes.end; i-- > nodes.first;) {
        joint_node *own = &work->nodes.at[i];
        own->diagonal = symmetric_inverse(&own->diagonal);
        for (uint32_t link = own->links.first; link < own->links.end; link++) {
            const mat3 block = blocks[link];
            joint_node *target = &work->nodes.at[targets[link]];
            blocks[link] = transposed_product(&own->diagonal, &block);
            subtract_transposed_product(&target->diagonal, &block, &blocks[link]);
            // The target has every earlier link that this node has, in the same order.
            for (uint32_t earlier = own->links.first, same = target->links.first; earlier < link; earlier++) {
                while (targets[same] != targets[earlier])
                    same++;
                subtract_transposed_product(&blocks[same], &block, &blocks[earlier]);
            }
        }
    }
}

void sl_solve_matrix(const joint_workspace *work, span nodes)
{
    for (uint32_t i = nodes.end; i-- > nodes.first;) {
        const joint_node *own = &work->nodes.at[i];
        const vec3 known = own->vector;
        for (uint32_t link = own->links.first; link < own->links.end; link++) {
            vec3 *target = &work->nodes.at[work->link_nodes.at[link]].vector;
            *target = vec3_sub(*target, transposed_image(&work->link_blocks.at[link], known));
        }
    }
    for (uint32_t i = nodes.first; i < nodes.end; i++) {
        joint_node *own = &work->nodes.at[i];
        vec3 solved = transposed_image(&own->diagonal, own->vector);
        for (uint32_t link = own->links.first; link < own->links.end; link++) {
            const mat3 *block = &work->link_blocks.at[link];
            const vec3 known = work->nodes.at[work->link_nodes.at[link]].vector;
            solved = vec3_sub(solved, (vec3){{vec3_dot(block->x, known), vec3_dot(block->y, known)},
                                             vec3_dot(block->z, known)});
        }
        own->vector = solved;
    }
}
