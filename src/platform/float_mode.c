#include "platform/float_mode.h"

#if defined(__x86_64__)
enum {
    STANDARD_MODE = 0x1f80, // exceptions masked, round to nearest, denormals kept
    MODE_BITS = 0xffc0      // the control bits of MXCSR, without its exception flags
};

static float_mode read_mode(void)
{
    return __builtin_ia32_stmxcsr();
}

static void write_mode(float_mode mode)
{
    __builtin_ia32_ldmxcsr((uint32_t)mode);
}
#elif defined(__aarch64__)
enum {
    STANDARD_MODE = 0,
    MODE_BITS = 0x7fffffff
};

static float_mode read_mode(void)
{
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(float_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#else
#error "Silt needs a way to read and write this processor's floating-point mode"
#endif

float_mode sl_float_mode_enter(void)
{
    const float_mode host_mode = read_mode();
    if ((host_mode & MODE_BITS) != STANDARD_MODE)
        write_mode(STANDARD_MODE);
    return host_mode;
}

void sl_float_mode_leave(const float_mode *host_mode)
{
    if ((*host_mode & MODE_BITS) != STANDARD_MODE)
        write_mode(*host_mode);
}
