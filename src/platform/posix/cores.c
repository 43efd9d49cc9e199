// Counting usable cores on POSIX systems. On Linux a container sees all of the machine's cores, but its
// control group may allow it only so much CPU time in each period. Threads beyond that quota would use it up
// early, and the whole process would then stand still until the next period.
#include "platform/cores.h"

#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_SIZE = 4096 // bytes; room for a path, or for the list of the process's groups
};

// Reads the start of a file. The text is empty if there is no such file.
static void read_text(const char *folder, const char *name, char *text, size_t size)
{
    char path[TEXT_SIZE];
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < TEXT_SIZE;
    const int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        (void)close(file);
}

// Version 2 of control groups has one file with "QUOTA PERIOD", and version 1 has a file for each. A group
// without a limit has "max" or -1 as its quota.
static uint32_t quota_of_group(const char *folder, bool version2)
{
    char text[64], *rest;
    read_text(folder, version2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    const long long quota = strtoll(text, &rest, 10);
    if (quota <= 0)
        return UINT32_MAX;
    if (!version2)
        read_text(folder, "cpu.cfs_period_us", text, sizeof text);
    const long long period = strtoll(version2 ? rest : text, NULL, 10);
    return period > 0 && quota / period < UINT32_MAX ? (uint32_t)((quota - 1) / period + 1) : UINT32_MAX;
}

// The limits of all the groups above apply too. Going up to the top also finds the limit of a container that
// has its own group mounted there.
static uint32_t quota_with_ancestors(const char *root, const char *group, bool version2)
{
    char folder[TEXT_SIZE];
    const int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, version2 ? "" : "/cpu");
    if (top < 0 || (size_t)top + strlen(group) >= sizeof folder)
        return UINT32_MAX;
    memcpy(folder + top, group, strlen(group) + 1);
    for (uint32_t least = UINT32_MAX;;) {
        const uint32_t quota = quota_of_group(folder, version2);
        least = quota < least ? quota : least;
        char *slash = strrchr(folder + top, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers)
{
    char *rest;
    for (const char *name = strtok_r(controllers, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

uint32_t sl_cpu_quota(const char *root)
{
    char groups[TEXT_SIZE], *rest;
    read_text(root, "proc/self/cgroup", groups, sizeof groups);
    uint32_t least = UINT32_MAX;
    // A line is "NUMBER:CONTROLLERS:GROUP". That of version 2 lists no controllers.
    for (char *line = strtok_r(groups, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *first = strchr(line, ':'), *second = first ? strchr(first + 1, ':') : NULL;
        if (!second)
            continue;
        *second = '\0';
        const bool version2 = second == first + 1;
        if (version2 || lists_cpu(first + 1)) {
            const uint32_t quota = quota_with_ancestors(root, second + 1, version2);
            least = quota < least ? quota : least;
        }
    }
    return least;
}

uint32_t sl_usable_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        const uint32_t cores = (uint32_t)CPU_COUNT(&allowed), quota = sl_cpu_quota("");
        return quota < cores ? quota : cores;
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}
