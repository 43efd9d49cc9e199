// What Silt needs from the operating system and the processor, threads apart.
#pragma once

#include "base/heap.h"

uint64_t sl_clock_ns(void);
uint32_t sl_usable_cores(void);
bool sl_has_avx2(void);

// Lets another thread have this core.
void sl_yield(void);

// Returns malloc's free pages to the system, where there is a way to.
void sl_trim_malloc(void);

// Eases a spin loop for the core's other thread.
static inline void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// Hosts change the rounding mode or flush denormals to zero, and either would change our bits.
typedef uint64_t float_mode;
float_mode sl_float_mode_enter(void);
void sl_float_mode_leave(const float_mode *host_mode);

// Gives the rest of the enclosing scope the IEEE 754 defaults.
#define STANDARD_FLOATS                                                                                      \
    __attribute__((cleanup(sl_float_mode_leave), unused)) const float_mode host_mode = sl_float_mode_enter()

// Reads a whole file. A failure's message does not name it.
silt_status sl_read_file(heap *heap, const char *path, size_t max, byte_array *bytes);
