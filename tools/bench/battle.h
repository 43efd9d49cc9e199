// The `battle` microbenchmark.
#pragma once

#include "bench/context.h"

silt_status bench_battle(bench_context *bench);
