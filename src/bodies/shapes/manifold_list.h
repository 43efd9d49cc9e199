// Adding manifolds to a band's list, point by point.
//
// Records are filled in place. Compilers build one that is passed by value on the stack, and then stall on
// copying it.
#pragma once

#include "bodies/solver/stepper.h"

// What the manifolds of two bodies have in common.
typedef struct manifold_pair {
    uint32_t a, b;
    float inverse_radius_a, inverse_radius_b;
    float rolling_radius; // px
} manifold_pair;

// Takes the radii of the rims. That of the ground is infinite.
static inline manifold_pair make_manifold_pair(uint32_t a, uint32_t b, float radius_a, float radius_b)
{
    return (manifold_pair){a, b, 1 / radius_a, 1 / radius_b, min_f(radius_a, radius_b)};
}

static inline surface mix_body_surfaces(const surface *a, const surface *b)
{
    return (surface){a->friction_root * b->friction_root, max_f(a->restitution, b->restitution),
                     max_f(a->rolling_resistance, b->rolling_resistance), 0};
}

// Makes room for the manifolds of some points, and for the spare one that fills the lanes that are not used.
static inline bool reserve_manifolds(shape_workspace *workspace, heap *heap, uint32_t points)
{
    return ARRAY_RESERVE(heap, workspace->manifolds, workspace->manifolds.count + points + 1);
}

// Appends a manifold that has no points yet. `first_contact` is where the band will list its first.
static inline manifold *begin_manifold(shape_workspace *workspace, const manifold_pair *pair, surface mixed,
                                       uint32_t first_contact)
{
    manifold *made = &workspace->manifolds.at[workspace->manifolds.count++];
    made->points[1] = (manifold_point){.separation = 0};
    made->tangent_impulses[1] = made->rolling_impulse = 0;
    made->friction = mixed.friction_root;
    made->restitution = mixed.restitution;
    made->inverse_radius_a = pair->inverse_radius_a;
    made->inverse_radius_b = pair->inverse_radius_b;
    made->rolling_limit = mixed.rolling_resistance * pair->rolling_radius;
    made->max_impulse = INFINITY;
    made->a = pair->a;
    made->b = pair->b;
    made->first = first_contact;
    made->count = 0;
    made->was_pressed = made->caches_rolling = false;
    workspace->has_rolling |= mixed.rolling_resistance > 0;
    workspace->has_restitution |= mixed.restitution > 0;
    return made;
}

// Returns the manifold's next point, whose plane and impulse the caller must set. The arms are in px.
static inline manifold_point *add_manifold_point(manifold *manifold, vec arm_a, vec arm_b,
                                                 float tangent_impulse, bool moves_with_a)
{
    const uint32_t index = manifold->count++;
    manifold_point *added = &manifold->points[index];
    added->arm_a = vec_scale(arm_a, manifold->inverse_radius_a);
    added->arm_b = vec_scale(arm_b, manifold->inverse_radius_b);
    manifold->tangent_impulses[index] = tangent_impulse;
    manifold->moves_with_a[index] = moves_with_a;
    return added;
}

static inline void set_point_plane(manifold_point *point, vec normal, float separation, float normal_impulse)
{
    point->normal = normal;
    point->separation = separation;
    point->normal_impulse = normal_impulse;
}

// Fills the contact that stands for a point of a manifold among its band's.
static inline void set_manifold_contact(contact *contact, const manifold *manifold, uint32_t partner,
                                        float key)
{
    memset(contact, 0, sizeof *contact);
    contact->a = manifold->a;
    contact->b = manifold->b;
    contact->impulses.partner = partner;
    contact->impulses.rolling = key;
    contact->in_manifold = true;
}
