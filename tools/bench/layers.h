// The `layers` microbenchmark.
#pragma once

#include "bench/context.h"

silt_status bench_layers(bench_context *bench);
