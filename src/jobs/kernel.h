// The functions that workers run, and the choice among their builds for each SIMD level.
#pragma once

#include <stdint.h>

// Does one block of a phase. With all that it calls, it must fit in a stack of SILT_JOB_STACK_SIZE bytes.
typedef void job_function(void *context, uint32_t block);

// A kernel is a job_function in a file that is compiled once for each SIMD level.
#ifdef SILT_COMPILING_AVX2_KERNELS
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_baseline
#endif
#ifdef SILT_HAS_AVX2_KERNELS
#define DECLARE_KERNEL(name) job_function name##_baseline, name##_avx2
#define PICK_KERNEL(jobs, name) ((jobs)->simd == SILT_SIMD_AVX2 ? name##_avx2 : name##_baseline)
#else
#define DECLARE_KERNEL(name) job_function name##_baseline
#define PICK_KERNEL(jobs, name) ((void)(jobs), name##_baseline)
#endif
