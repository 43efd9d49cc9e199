// A world's settings: their defaults and their ranges.
#pragma once

#include <silt/world.h>

extern const silt_world_config sl_default_config;

// The host of a game that gives none: the C library's allocator, and a thread for each usable core.
silt_host sl_default_host(void);

silt_status sl_check_gravity(silt_vec gravity);
silt_status sl_check_wind(silt_vec wind);
silt_status sl_check_config(const silt_world_config *config);
