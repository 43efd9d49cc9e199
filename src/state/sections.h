// The sections of a snapshot or a region, which hold all of a world but its pixels.
#pragma once

#include "state/frame.h"

#include <silt/world.h>

void sl_write_sections(writer *writer, silt_world *world);

// Makes a world of air that has the state in the sections. Once `world` is set it must be destroyed, even
// after a failure.
silt_status sl_read_sections(reader *reader, const silt_host *host, silt_world **world);
