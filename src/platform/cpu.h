// The features of the processor.
#pragma once

#include <stdbool.h>

// Whether the processor has every instruction that the AVX2 kernels are compiled with.
bool sl_has_avx2(void);

// Tells the processor that this is a spin loop, so that it gives time to the core's other hardware thread.
static inline void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}
