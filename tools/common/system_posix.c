// The tools' system calls, on POSIX systems.
#include "common/system.h"

#include "common/basics.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
#endif

static const double KIB_PER_MIB = 1024;

path_kind system_path_kind(const char *path)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return PATH_MISSING;
    if (S_ISDIR(found.st_mode))
        return PATH_FOLDER;
    return S_ISFIFO(found.st_mode) ? PATH_PIPE : PATH_FILE;
}

bool system_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

size_t system_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

bool system_names_a_stream(const char *path)
{
    static const char *const PREFIXES[] = {"/dev/stdin", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < LENGTH_OF(PREFIXES); i++)
        if (strncmp(path, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return true;
    return false;
}

// Mixes the file's modification time, size and inode.
uint64_t system_file_signature(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    const uint64_t nanoseconds = (uint64_t)file.st_mtim.tv_sec * 1000000000 + (uint64_t)file.st_mtim.tv_nsec;
    return nanoseconds + ((uint64_t)file.st_size << 32) + (uint64_t)file.st_ino;
}

bool system_make_folder(const char *path)
{
    const path_kind kind = system_path_kind(path);
    if (kind == PATH_MISSING)
        return mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0 || errno == EEXIST;
    errno = ENOTDIR;
    return kind == PATH_FOLDER;
}

void system_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        visit(context, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

bool system_find_font(const char *name, char *path, size_t path_size)
{
    static const char *const FOLDERS[] = {"/usr/share/fonts", "/usr/share/fonts/*", "/usr/share/fonts/*/*",
                                          "/usr/local/share/fonts/*", "/System/Library/Fonts/Supplemental"};
    bool found = false;
    for (size_t i = 0; i < LENGTH_OF(FOLDERS) && !found; i++) {
        char pattern[PATH_MAX];
        (void)snprintf(pattern, sizeof pattern, "%s/%s", FOLDERS[i], name);
        glob_t matches = {0};
        found = glob(pattern, 0, NULL, &matches) == 0 &&
                (size_t)snprintf(path, path_size, "%s", matches.gl_pathv[0]) < path_size;
        globfree(&matches);
    }
    return found;
}

double system_parse_double(const char *text, char **end)
{
    // Scenes are read on any thread. The locale lasts as long as the process.
    static _Atomic(locale_t) shared;
    locale_t plain = shared;
    if (!plain)
        shared = plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? strtod_l(text, end, plain) : strtod(text, end);
}

bool system_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

void system_survive_file_size_limit(void)
{
    (void)signal(SIGXFSZ, SIG_IGN);
}

// Without /proc, the peak is the nearest figure that there is.
static double peak_mib(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (double)usage.ru_maxrss / KIB_PER_MIB : 0;
}

double system_resident_mib(void)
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
