// The `idle` microbenchmark.
#pragma once

#include "bench/context.h"

silt_status bench_idle(bench_context *bench);
