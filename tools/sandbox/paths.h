// File names for the sandbox's inputs, snapshots and screenshots.
#pragma once

enum {
    PATH_SIZE = 4096,
    NAME_SIZE = 32
};

// Returns the part of `path` after its last slash.
const char *base_name(const char *path);

// Writes the first name of the form silt-N.`extension` that does not exist in the working directory.
void next_numbered_name(char name[NAME_SIZE], const char *extension);

// Writes the name just before that one, which is the latest file's if there is any.
void last_numbered_name(char name[NAME_SIZE], const char *extension);
