// The `rollback` microbenchmark.
#pragma once

#include "bench/context.h"

silt_status bench_rollback(bench_context *bench);
