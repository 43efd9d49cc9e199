// Saves the window's picture as a PNG file.
#pragma once

#include "commands.h"

// Saves the frame that has been drawn but not yet presented. If `path` is null, it picks a new name in the
// working directory. It tells the user the outcome.
bool screenshot_save(sandbox *sandbox, const char *path);
