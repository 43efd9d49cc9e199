// Counting usable cores on Windows.
#include "platform/cores.h"

#include <windows.h>

uint32_t sl_cpu_quota(const char *root)
{
    (void)root;
    return UINT32_MAX;
}

uint32_t sl_usable_cores(void)
{
    // The mask is empty for a process that spans several groups of 64 cores.
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed)
        return (uint32_t)__builtin_popcountll(allowed);
    const DWORD active = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return active > 0 ? active : 1;
}
