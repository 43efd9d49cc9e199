// The `rays` and `targets` microbenchmarks.
#pragma once

#include "bench/context.h"

silt_status bench_rays(bench_context *bench);
silt_status bench_targets(bench_context *bench);
