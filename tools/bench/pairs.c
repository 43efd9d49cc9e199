// Measures what the broad phase gains: it finds the contacts among scattered circles by testing all pairs,
// and then with the library's grid.
#include "bench/pairs.h"

#include "common/noise.h"

#include <stdlib.h>

enum {
    COUNT = 10000, // bodies
    SIDE = 2000    // px, at which about two bodies in five touch another
};

typedef struct pair_test {
    silt_world *world;
    circle circles[COUNT];
    silt_pair pairs[COUNT];
    uint32_t found;
} pair_test;

static silt_status find_pairs_brute_force(void *context)
{
    pair_test *test = context;
    uint32_t found = 0;
    for (const circle *a = test->circles; a < test->circles + COUNT; a++) {
        for (const circle *b = test->circles; b < a; b++) {
            const double dx = a->at.x - b->at.x, dy = a->at.y - b->at.y, radius_sum = a->radius + b->radius;
            found += dx * dx + dy * dy <= radius_sum * radius_sum;
        }
    }
    test->found = found;
    return SILT_OK;
}

static silt_status find_pairs_with_grid(void *context)
{
    pair_test *test = context;
    return silt_query_pairs(test->world, 0, SILT_ALL_CATEGORIES, test->pairs, sizeof(silt_pair), COUNT,
                            &test->found);
}

silt_status bench_pairs(bench_context *bench)
{
    pair_test *test = calloc(1, sizeof *test);
    if (!test)
        return SILT_ERROR_MEMORY;
    silt_status status = bench_create_top_down_world(bench, SIDE, SIDE, &test->world);
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.mask = 0; // so that the step, which sorts them into the grid, does not push them apart
    for (int i = 0; i < COUNT && status == SILT_OK; i++) {
        def.position = (silt_point){(double)SIDE * white_noise(i, 0), (double)SIDE * white_noise(i, 1)};
        def.radius = 3 + 2 * white_noise(i, 2);
        test->circles[i] = (circle){.at = def.position, .radius = def.radius};
        status = silt_body_create(test->world, &def, NULL);
    }
    if (status == SILT_OK)
        status = silt_world_step(test->world);
    for (int method = 0; method < 2 && status == SILT_OK; method++) {
        status = bench_time_next_method(bench, method ? "grid" : "all pairs", COUNT, 1,
                                        method ? find_pairs_with_grid : find_pairs_brute_force, test);
        bench->rows[method].metric = (metric){"pairs", "", " pairs", 0, test->found};
    }
    silt_world_destroy(test->world);
    free(test);
    return status;
}
