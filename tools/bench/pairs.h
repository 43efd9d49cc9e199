// The `pairs` microbenchmark.
#pragma once

#include "bench/context.h"

silt_status bench_pairs(bench_context *bench);
