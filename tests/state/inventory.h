// What a world contains, in words. It is read through the public functions and names no hash of the engine's,
// so it stays the same however the engine comes to store or step a world.
#pragma once

#include <silt/silt.h>

#include <stdio.h>

silt_status inventory_of_showcase(const silt_world *world, FILE *out);

// Of a new world, once an exported diorama has been imported into it.
silt_status inventory_of_diorama(const void *bytes, size_t size, FILE *out);
