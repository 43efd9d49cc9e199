// The list of microbenchmarks, which time something other than a plain step. Each adds its own rows.
#pragma once

#include "bench/context.h"

typedef struct microbenchmark {
    const char *name;
    uint32_t steps;
    // SILT_ERROR_MEMORY may come without a message; any other failure has the library's.
    silt_status (*run)(bench_context *bench);
    const char *baseline; // null, or the workload that its first row is compared with
} microbenchmark;

// The list ends with a null name.
extern const microbenchmark MICROBENCHMARKS[];

// Returns null if none has that name.
const microbenchmark *microbenchmark_find(const char *name);
