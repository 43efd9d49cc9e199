// Reads the resident set size from /proc, or from getrusage where there is none.
#include "cli/resident_memory.h"

#include "common/basics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const double KIB_PER_MIB = 1024;

// Without /proc, the peak is the nearest figure that there is.
static double peak_mib(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (double)usage.ru_maxrss / KIB_PER_MIB : 0;
}

double resident_mib(void)
{
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return peak_mib();
    char line[256];
    const char *resident_pages = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    (void)fclose(file);
    return resident_pages ? strtod(resident_pages, NULL) * (double)sysconf(_SC_PAGESIZE) / BYTES_PER_MIB
                          : peak_mib();
}
