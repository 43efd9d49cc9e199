#include "platform/float_mode.h"

#include <math.h>

// The meson files override these options. This check is for those who compile Silt in some other way.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||               \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#error "Silt's results depend on exact arithmetic: compile it with -fno-fast-math -ffp-contract=off"
#endif
_Static_assert(sizeof(float_t) == sizeof(float) && sizeof 1.0 == sizeof(double),
               "Silt's results depend on floats and doubles having their own precision");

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
#elif defined(__wasm__)
// WebAssembly has only the standard mode.
enum {
    STANDARD_MODE = 0,
    MODE_BITS = 0
};

static float_mode read_mode(void)
{
    return STANDARD_MODE;
}

static void write_mode(float_mode mode)
{
    (void)mode;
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
