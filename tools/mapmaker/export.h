// Writes maps and the palette to files. A function that returns false has printed the cause.
#pragma once

#include "canvas.h"

// Call this first: the files show each material in its built-in colour.
bool read_builtins(void);

// Writes the built-in colours as the GIMP palette silt.gpl.
bool write_palette(const char *folder);

// Writes NAME.png, with the map's colours, and NAME-mask.png, with its materials.
bool write_map_files(const char *folder, const char *name, const canvas *canvas);
