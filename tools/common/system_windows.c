// The tools' system calls, on Windows. The programs' manifest makes UTF-8 their code page, so the narrow
// functions of the system and of the C library take any path.
#include "common/system.h"

#include "common/basics.h"

#include <ctype.h>
#include <direct.h>
#include <errno.h>
#include <io.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <psapi.h>

static const char PIPE_PREFIX[] = "\\\\.\\pipe\\";

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':';
}

bool system_path_is_absolute(const char *path)
{
    return is_separator(path[0]) || has_drive(path);
}

size_t system_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !is_separator(path[length - 1]))
        length--;
    return length == 0 && has_drive(path) ? 2 : length;
}

// Asking for a pipe's attributes would use up its connection, so a pipe is known by its name.
bool system_names_a_stream(const char *path)
{
    return _strnicmp(path, PIPE_PREFIX, strlen(PIPE_PREFIX)) == 0;
}

path_kind system_path_kind(const char *path)
{
    if (system_names_a_stream(path))
        return PATH_PIPE;
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return PATH_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

// Mixes the file's modification time and size.
uint64_t system_file_signature(const char *path)
{
    WIN32_FILE_ATTRIBUTE_DATA file;
    if (system_names_a_stream(path) || !GetFileAttributesExA(path, GetFileExInfoStandard, &file))
        return 0;
    return ((uint64_t)(file.ftLastWriteTime.dwHighDateTime + file.nFileSizeLow) << 32) +
           file.ftLastWriteTime.dwLowDateTime;
}

bool system_make_folder(const char *path)
{
    const path_kind kind = system_path_kind(path);
    if (kind == PATH_MISSING)
        return _mkdir(path) == 0 || errno == EEXIST;
    errno = ENOTDIR;
    return kind == PATH_FOLDER;
}

void system_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    char pattern[PATH_MAX];
    if (snprintf(pattern, sizeof pattern, "%s\\*", path) >= PATH_MAX)
        return;
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do
        visit(context, entry.cFileName);
    while (FindNextFileA(search, &entry));
    FindClose(search);
}

bool system_find_font(const char *name, char *path, size_t path_size)
{
    char folder[MAX_PATH];
    const UINT length = GetWindowsDirectoryA(folder, sizeof folder);
    return length > 0 && length < sizeof folder &&
           (size_t)snprintf(path, path_size, "%s\\Fonts\\%s", folder, name) < path_size &&
           system_path_kind(path) == PATH_FILE;
}

// No tool sets a locale on Windows. MinGW's strtod rounds correctly, which that of the system does not.
double system_parse_double(const char *text, char **end)
{
    return strtod(text, end);
}

bool system_stderr_is_terminal(void)
{
    return _isatty(_fileno(stderr));
}

// Windows has no such limit.
void system_survive_file_size_limit(void)
{
}

double system_resident_mib(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)
               ? (double)counters.WorkingSetSize / BYTES_PER_MIB
               : 0;
}
