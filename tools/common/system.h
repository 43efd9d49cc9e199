// What the tools need from the operating system beyond standard C. Each system has its own source file.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum path_kind {
    PATH_MISSING,
    PATH_FOLDER,
    PATH_PIPE,
    PATH_FILE // or a device
} path_kind;

path_kind system_path_kind(const char *path);
bool system_path_is_absolute(const char *path);

// Returns the length of a path's folder with its last separator, which is where the file's name starts.
size_t system_folder_length(const char *path);

// Whether a path such as /dev/stdin names one of the process's open streams, and so says nothing of a folder.
bool system_names_a_stream(const char *path);

// Returns a number that changes when the file does, or 0 if it is missing.
uint64_t system_file_signature(const char *path);

// Makes one folder, unless it exists. On failure it returns false and sets errno.
bool system_make_folder(const char *path);

// Calls `visit` with the name of each entry of a folder, in no particular order.
void system_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context);

// Looks for a file of this name in the system's font folders.
bool system_find_font(const char *name, char *path, size_t path_size);

// Acts as strtod does in the C locale, whatever locale is set.
double system_parse_double(const char *text, char **end);

bool system_stderr_is_terminal(void);

// Makes a write beyond the limit on a file's size fail as on a full disk, where it would end the process.
void system_survive_file_size_limit(void);

// Returns the memory that the process has resident, in MiB.
double system_resident_mib(void);
