#include "platform/system.h"

#include "base/error.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

uint64_t sl_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uint32_t sl_usable_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

bool sl_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

void sl_trim_malloc(void)
{
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}

void sl_yield(void)
{
    sched_yield();
}

#if defined(__x86_64__)
enum {
    STANDARD_MODE = 0x1f80, // exceptions masked, round to nearest, denormals kept
    MODE_BITS = 0xffc0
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

static silt_status read_stream(heap *heap, FILE *file, size_t max, byte_array *bytes)
{
    // A pipe has no size, so the size is only a first guess.
    struct stat facts;
    size_t wanted = fstat(fileno(file), &facts) == 0 && facts.st_size > 0 ? (size_t)facts.st_size : 0;
    while (wanted <= max) {
        if (!ARRAY_RESERVE(heap, *bytes, wanted + 1))
            return FAIL_MEMORY();
        bytes->count += (uint32_t)fread(bytes->at + bytes->count, 1, bytes->capacity - bytes->count, file);
        if (ferror(file))
            return FAIL(SILT_ERROR_IO, "cannot read it: %s", strerror(errno));
        if (feof(file))
            return SILT_OK;
        wanted = bytes->count;
    }
    return FAIL(SILT_ERROR_LIMIT, "it is over the limit of %zu MiB", max >> 20);
}

silt_status sl_read_file(heap *heap, const char *path, size_t max, byte_array *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(SILT_ERROR_IO, "cannot open it: %s", strerror(errno));
    const silt_status status = read_stream(heap, file, max, bytes);
    (void)fclose(file);
    if (status != SILT_OK)
        ARRAY_FREE(heap, *bytes);
    return status;
}
