// The table of microbenchmarks.
#include "bench/microbenchmarks.h"

#include "bench/battle.h"
#include "bench/idle.h"
#include "bench/layers.h"
#include "bench/pairs.h"
#include "bench/queries.h"
#include "bench/rollback.h"

#include <stddef.h>
#include <string.h>

const microbenchmark MICROBENCHMARKS[] = {
    {"rays", 10, .run = bench_rays},
    {"targets", 10, .run = bench_targets},
    {"battle", 120, bench_battle, .baseline = "swarm"},
    {"layers", 5, .run = bench_layers},
    {"pairs", 5, .run = bench_pairs},
    {"rollback", 60, bench_rollback, NULL},
    {"idle", 200, .run = bench_idle},
    {0},
};

const microbenchmark *microbenchmark_find(const char *name)
{
    for (const microbenchmark *microbenchmark = MICROBENCHMARKS; microbenchmark->name; microbenchmark++)
        if (strcmp(microbenchmark->name, name) == 0)
            return microbenchmark;
    return NULL;
}
