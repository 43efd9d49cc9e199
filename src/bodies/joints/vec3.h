// A body's three degrees of freedom, in the double precision that a cluster's matrix needs.
#pragma once

#include "base/lanes.h"

typedef double f64x2 __attribute__((vector_size(16)));

// The first two parts share a register.
typedef struct vec3 {
    f64x2 xy;
    double z;
} vec3;

static inline vec3 vec3_of(f32x4 a)
{
    return (vec3){{a[0], a[1]}, a[2]};
}

static inline vec3 vec3_add(vec3 a, vec3 b)
{
    return (vec3){a.xy + b.xy, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b)
{
    return (vec3){a.xy - b.xy, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 a, double factor)
{
    return (vec3){a.xy * factor, a.z * factor};
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    const f64x2 products = a.xy * b.xy;
    return products[0] + products[1] + a.z * b.z;
}
